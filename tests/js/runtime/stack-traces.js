// Every tier gives the same frames, inlined ones too, and recursion ends in a RangeError.

class Shape {
  constructor(fails) {
    this.area = measure(fails);
  }
}
function measure(fails) {
  return fails ? new Error('here') : 1;
}
const build = (fails) => new Shape(fails).area;
const frames = (error) => error.stack.replaceAll(/\(.*\/|\)/g, '').split('\n    at ').slice(0, 4);

warm((turn) => {
  const result = build(turn % 6 === 5);
  if (result === 1) return;
  assertEqual(frames(result), [
    'Error: here',
    'measure stack-traces.js:9:18',
    'new Shape stack-traces.js:5:17',
    'build stack-traces.js:11:26',
  ]);
});

function descend(depth) {
  return descend(depth + 1) + 1;
}
warm(() => assertThrows(() => descend(0), RangeError, 'Maximum call stack size exceeded'));

const library = { tools: {} };
assertThrows(() => library.tools.missing(), TypeError, 'library.tools.missing is not a function');
assertThrows(() => new library.tools(), TypeError, 'library.tools is not a constructor');
