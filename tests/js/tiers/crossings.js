// Each way between Rust and generated code, and each way to pass arguments, in little time.

const list = (...values) => values.join();
const padded = (a, b, c, d, e) => list(a, b, c, d, e);
function forward() {
  return list.apply(null, arguments);
}
const holder = {
  list,
  base: 1,
  get next() {
    return this.base + 1;
  },
};
const seventeen = new Function('f', 'x', `return [f(${Array(17).fill('x')}), f(${Array(18).fill('x')})]`);

function throwsThroughRust(x) {
  try {
    return JSON.parse('[1]', () => x.missing.property);
  } catch (error) {
    return error.name;
  }
}

let scale = 2;
function changesItsConstant(x) {
  const before = x * 0.5;
  JSON.parse('0', () => x === 7 && (scale = 3));
  return before * scale + (x % 2.5) + Math.sin(0);
}

const words = /(?<word>[a-z\u0100-\u0105\u0110\u0120\u0130\u0140]+) \k<word>|(?:a|b)*c$/;

for (let x = 0; x < 10; x++) {
  assertEqual([list(x, 1, 2), holder.list(x, 1, 2, 3), padded(x)], [`${x},1,2`, `${x},1,2,3`, `${x},,,,`]);
  assertEqual([forward(), forward(x), forward(x, 1), forward(x, 1, 2)], ['', `${x}`, `${x},1`, `${x},1,2`]);
  assertEqual(seventeen(list, x), [Array(17).fill(x).join(), Array(18).fill(x).join()]);
  assertEqual([holder.next, list.bind(null, x)(1), throwsThroughRust(x)], [2, `${x},1`, 'TypeError']);
  assertEqual(changesItsConstant(x), x * 0.5 * (x < 7 ? 2 : 3) + (x % 2.5));
  assertEqual(words.exec(`${'- '.repeat(300)}\u0120z \u0120z`).groups.word, '\u0120z');
  assertEqual(words.exec(`${'ab'.repeat(10)}c`)[0].length, 21);
}
