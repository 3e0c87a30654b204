// Whatever the engine does for the first time when the stack is nearly full, such as compiling,
// optimising, collecting or making builtins, works or throws a RangeError.
function level(depth) {
  return depth === 0 ? '(x * 3) | 0' : `((x) => ${level(depth - 1)})(x + ${depth})`;
}
const hot = Function('x', `let sum = 0; for (let i = 0; i < 40000; i++) sum ^= [i].map((x) => ${level(8)})[0]; return sum + x`);
const tasks = [
  () => hot(1) + hot('a string, which deoptimises'),
  () => /^(?:(?:\p{Lu}|[\p{L}--[a-z]])+\b)*$/iv.test('ÉÉ'.repeat(3000)),
  () => 'é'.localeCompare('e\u0301'.normalize()) + 'Σ'.toLowerCase(),
  () => new Date(0).toString() + Date.parse('1 Jan 2000'),
  () => (7n ** 90000n / 3n ** 40000n).toString(),
  () => Array.from({ length: 50000 }, (_, i) => ({ text: `${i * 7919}` })).map((item) => item.text).sort(),
  () => new Float64Array(5000).map(Math.random).sort(),
  () => JSON.parse(JSON.stringify({ a: [[[{ b: 1e21 }]]] }, null, 2)),
  () => new AggregateError([1], 'why').stack,
  () => eval('class A { static #b = (function* () { yield* [1]; })().next(); }'),
  () => [1, 2].values().flatMap((x) => [x]).toArray(),
];
let done = 0;
function descend() {
  try {
    descend();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  while (done < tasks.length) {
    tasks[done]();
    done++;
  }
}
descend();
if (done !== tasks.length) throw new Error('some never ran');
