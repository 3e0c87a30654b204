// Messages name the operand at fault, in V8's words.

const object = { list: [] };
const one = () => 1;
const fails = (run, message) => warm(() => assertThrows(run, TypeError, message));

fails(() => [...object], 'object is not iterable');
fails(() => [...object.list[0]], 'object.list[0] is not iterable');
fails(() => [...one()], 'one is not a function or its return value is not iterable');
fails(() => new Set(1), 'number 1 is not iterable (cannot read property Symbol(Symbol.iterator))');
fails(() => [].map(1), 'number 1 is not a function');
fails(() => {
  for (const item of object.missing) return item;
}, 'object.missing is not iterable');
fails(() => {
  const [first, second] = object.missing;
  return first + second;
}, 'object.missing is not iterable');
fails(() => {
  const { size: count = 1, other } = object.missing;
  return count + other;
}, "Cannot destructure property 'size' of 'object.missing' as it is undefined.");
fails(() => {
  const { missing: { size } } = object;
  return size;
}, "Cannot read properties of undefined (reading 'size')");
fails(({ size }) => size, "Cannot destructure property 'size' of 'undefined' as it is undefined.");
fails(() => object.missing.size, "Cannot read properties of undefined (reading 'size')");

// The frames of evaluated code say where it came from.
const topFrame = (error) => error.stack.split('\n')[1].replace(/\([^ ]*error-messages.js/, '(FILE');
const evaluate = (source) => eval(source);
assertEqual(topFrame(evaluate('new Error')), '    at eval (eval at evaluate (FILE:32:30), <anonymous>:1:1)');
assertEqual(topFrame(evaluate('new Error\n//# sourceURL=made.js\n')), '    at eval (made.js:1:1)');

// A stack goes on through the functions that await.
async function inner() {
  await 0;
  throw new Error();
}
async function middle() {
  await Promise.all([inner()]);
}
async function outer() {
  await middle().then(one);
}
outer().catch((error) => {
  const frames = error.stack.split('\n').slice(1);
  const names = frames.map((frame) => frame.replace(/\(.*js/, '').trim());
  assertEqual(names, ['at inner :39:9)', 'at async middle :42:3)', 'at async outer :45:3)']);
});

fails(() => ({}).go(), '(intermediate value).go is not a function');
