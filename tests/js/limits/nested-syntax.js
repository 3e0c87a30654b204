// Every construct that nests, at depths on both sides of what the stack allows, runs or throws a
// RangeError or a SyntaxError. Each is a prefix, what opens, the middle, what closes and a suffix.
const shapes = [
  ['', '!', 'x', ''], ['', '- ', 'x', ''], ['', 'typeof ', 'x', ''], ['', 'x = ', 'x', ''],
  ['', 'x ? x : ', 'x', ''], ['', 'x ? ', 'x', ' : x'], ['', '', 'x', ' && x'], ['', '', 'x', ' ?? x'],
  ['if (', '', 'x', ' || x && !x', ');'], ['', '', 'x', ', x'], ['', '', 'x', '()'], ['', '', 'x', '[0]'],
  ['', '', 'x', '?.x'], ['', '', 'x', '?.()'], ['', '', 'x', '``'], ['', 'x(', 'x', ')'], ['', 'new ', 'Object', '(Object)'],
  ['', '`${', 'x', '}`'], ['(', '{ x: ', 'x', '}', ')'], ['(', '{ ...', 'x', '}', ')'], ['', '[...', '[]', ']'],
  ['(', '{ x: ', '1', '}', ')'], ['(', '{ [', 'x', ']: 1 }', ')'], ['', '() => ', 'x', ''], ['', 'async (y = ', 'x', ') => y'],
  ['', '(y = ', 'x', ') => y'], ['', '(() => ', 'x', ')()'], ['', '(function () {', '', '})()'], ['', 'function f() {', '', '} f();'],
  ['var ', '{ x: ', 'y', '}', ' = x'], ['(', '{ x: ', 'x', '}', ' = x)'], ['(', '{ x: ', 'y', '}', ') => y'], ['(', '[', 'y', ']', ') => y'],
  ['', 'if (x) ', ';', ''], ['', 'if (!x); else ', ';', ''], ['', 'do ', ';', ' while (0);'], ['', 'for (let y = 0; !y; y++) ', ';', ''],
  ['', 'try {', 'return', '} finally {}'], ['', 'try { throw 0 } catch (e) {', '', '}'], ['', 'switch (x) { default: ', '', '}'],
  ['', '{ let y = () => y;', '', '}'], ['', '{ using y = null;', '', '}'], ['', 'with (x) ', 'x', ''],
  ['(', 'class extends (', 'Object', ') {}', ')'], ['(', 'class { static y = ', 'x', '}', ')'], ['', '(class { static {', '', '} })'],
  ['(async () => ', 'await ', 'x', '', ')()'], ['(function* () {', 'yield ', 'x', '', '})().next()'],
  ['/', '(?:', 'x', ')*', '/.test("")'], ['/', '(?<=', 'x', ')', '/.test("x")'], ['/', '[x--', 'x', ']', '/v.test("")'],
];
const ring = () => ring;
ring.x = ring[0] = ring;
for (const [prefix, open, middle, close, suffix = ''] of shapes) {
  for (const depth of [1, 100, 100000]) {
    try {
      Function('x', prefix + open.repeat(depth) + middle + close.repeat(depth) + suffix)(ring);
    } catch (error) {
      const isRefusal = error instanceof RangeError || error instanceof SyntaxError;
      if (depth === 1 || !isRefusal) throw new Error(`${open}${middle}${close} ${depth}: ${error}`, { cause: error });
    }
  }
}
