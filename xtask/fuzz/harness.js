// Runs generated programs, each in a realm of its own, and prints a digest of what each observed.
// It works in Upshift's shell and in Node.

const isNode = typeof Realm === 'undefined';
const say = isNode ? console.log : print;
/** In characters. Past that, what a program observes in its nested loops is only counted. */
const MOST_OBSERVED = 200_000;

/** It does nothing without natives, or to a bound function. @type {(source: string) => (...values: unknown[]) => unknown} */
function native(source) {
  try {
    return new Function('f', `try { ${source} } catch {}`);
  } catch {
    return () => {};
  }
}

const steering = {
  mid: native('%PrepareFunctionForOptimization(f); %OptimizeMaglevOnNextCall(f)'),
  top: native('%PrepareFunctionForOptimization(f); %OptimizeFunctionOnNextCall(f)'),
  never: native('%NeverOptimizeFunction(f)'),
  discard: native('%DeoptimizeFunction(f)'),
};

/**
 * Shows identity, order and holes, and runs none of the program's code.
 * @type {(value: any, seen: Map<object, number>) => string}
 */
function describe(value, seen) {
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
  if (typeof value === 'string') return value.length > 2000 ? `${value.length}'${value.slice(-2000)}'` : `'${value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (seen.has(value)) return `#${seen.get(value)}`;
  seen.set(value, seen.size);
  if (seen.size > 40) return '…';
  if (Error.isError(value)) return value.name;
  if (ArrayBuffer.isView(value)) return value.length ? `<${value.join()}>` : '<>';
  let text = Array.isArray(value) ? `${value.length}{` : '{';
  for (const key of Object.keys(value)) {
    text += `${key}:${describe(Object.getOwnPropertyDescriptor(value, key).value, seen)} `;
  }
  return `${text}}`;
}

/** @type {(source: string, globals: object) => void} */
function evaluate(source, globals) {
  if (isNode) return void require('node:vm').runInNewContext(source, globals);
  const realm = Realm.create();
  Object.assign(Realm.global(realm), globals);
  try {
    Realm.eval(realm, source);
  } finally {
    Realm.dispose(realm);
  }
}

/**
 * A program is the body of a function. With an even seed it runs as a script, where its variables
 * are globals; with an odd one they are a closure's.
 * @type {(programs: [number, Function][], isVerbose: boolean) => Promise<void>}
 */
globalThis.runPrograms = async (programs, isVerbose) => {
  for (const [seed, program] of programs) {
    const promises = [];
    let [digest, budget] = [0, MOST_OBSERVED];
    const observe = (value) => {
      if (budget < 0) return void digest++;
      const text = describe(value, new Map());
      budget -= text.length;
      if (isVerbose) say(text);
      for (let at = 0; at < text.length; at++) digest = Math.imul(digest ^ text.charCodeAt(at), 0x1000193) + 1;
    };
    const later = (promise) => promises.push(promise.then(observe, observe));
    const source = String(program);
    try {
      evaluate(seed % 2 ? `(${source})()` : source.slice(source.indexOf('{') + 1, -1), { observe, later, steering });
    } catch (error) {
      observe(error);
    }
    for (const promise of promises) await promise;
    say(`@ ${seed} ${digest}`);
  }
};
