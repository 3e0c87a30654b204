// Ordinary ways of building up and taking apart, each of which would take minutes if it were quadratic.
const N = 200000;
const repeat = (step) => { for (let i = 0; i < N; i++) step(i); };
const cases = {
  'splice at the front': () => { const a = Array(N).fill(0); repeat(() => a.splice(0, 1)); return a.length === 0; },
  'filled backwards': () => { const a = []; repeat((i) => { a[N - i] = i; }); return a.length === N + 1; },
  'length up and down': () => { const a = []; repeat(() => a.length++); repeat(() => a.length--); return a.length === 0; },
  'first key of a map': () => { const m = new Map(); repeat((i) => m.set(i, i)); repeat(() => m.delete(m.keys().next().value)); return m.size === 0; },
  'a set as a recent list': () => { const s = new Set(); repeat((i) => s.add(i)); repeat(() => { const [oldest] = s; s.delete(oldest); s.add(oldest); }); return s.size === N; },
  'spaced keys': () => { const m = new Map(); repeat((i) => m.set(i * 2 ** 32, i).set(BigInt(i) << 64n, i).set(i / 2 ** 40 + 1, i)); return m.size === 3 * N; },
  'spaced indices': () => { const o = {}; repeat((i) => { o[i * 8192] = i; }); return Object.keys(o).length === N; },
  'one key in and out': () => { const o = {}; repeat((i) => { o[`k${i}`] = i; }); repeat(() => { o.x = 1; delete o.x; }); return !('x' in o); },
  'weak keys in and out': () => { const m = new WeakMap(); const keys = []; repeat(() => { keys.push({}); m.set(keys.at(-1), 1); }); repeat((i) => m.delete(keys[i])); return !m.has(keys[0]); },
  'slices of the rest': () => { let s = 'ab'.repeat(N); repeat(() => { s = s.slice(2); }); return s === ''; },
  'sticky tokens': () => { const s = 'ab '.repeat(N); const token = /\w+ /y; repeat(() => token.exec(s)); return token.lastIndex === s.length; },
  'near matches': () => !'a'.repeat(10 * N).includes(`${'a'.repeat(N)}b`),
  'sorted input': () => Array.from({ length: N }, (_, i) => i % 2).sort((a, b) => a - b)[N - 1] === 1,
  reactions: () => { const { promise, resolve } = Promise.withResolvers(); repeat(() => promise.then()); resolve(); return true; },
  rejections: () => { const all = []; repeat(() => all.push(Promise.reject(0))); all.forEach((promise) => promise.catch(Object)); return true; },
};
for (const [name, run] of Object.entries(cases)) {
  if (!run()) throw new Error(name);
}
