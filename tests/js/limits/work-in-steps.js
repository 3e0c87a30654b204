// Long operations run in steps that a limit can stop. Their results must not show the seams.
function check(name, isRight) {
  if (!isRight) throw new Error(name);
}

// BigInts, against remainders that only short operations compute.
const MODULUS = 1000000007n;
const long = 7n ** 900000n + 12345n;
const short = -(11n ** 350000n) - 1n;
const product = long * short;
check('product', product % MODULUS === ((long % MODULUS) * (short % MODULUS)) % MODULUS);
check('quotient', (product - 5n) / short === long && (product + 1n) / short === long - 1n);
check('remainder', (product - 5n) % long === -5n && (product + 1n) % short === short + 1n);
check('power', (-6n) ** 400001n === -((3n ** 400000n * 3n) << 400001n));
const digits = `1${'0'.repeat(200000)}${'1234567890'.repeat(20000)}`;
check('digits', String(BigInt(digits)) === digits && BigInt(digits) / 10n ** 400000n === 1n);
check('radix', (7n ** 300000n).toString(7) === `1${'0'.repeat(300000)}`);
check('too long', 1n < '9'.repeat(6e6) && Number(`0x${'f'.repeat(2000)}`) === Infinity);

// Typed arrays of several pieces.
const LENGTH = 2500001;
const words = new Int32Array(LENGTH).map((_, index) => Math.imul(index, 0x9e3779b1));
const [second, last] = [words[1], words[LENGTH - 1]];
check('search', words.indexOf(last) === LENGTH - 1 && words.lastIndexOf(second) === 1);
const shifted = (array, by) => array.every((word, index) => word === (words[index + by] ?? word));
check('up', shifted(words.slice().copyWithin(1, 0), -1));
check('down', shifted(words.slice().copyWithin(0, 1), 1));
check('reverse', words.toReversed().every((word, index) => word === words[LENGTH - 1 - index]));
const sorted = words.toSorted();
check('order', sorted.every((word, index) => index === 0 || sorted[index - 1] < word));
check('contents', sorted.reduce((a, b) => a ^ b) === words.reduce((a, b) => a ^ b));

// Equal texts keep their order.
const mixed = Array.from({ length: 300000 }, (_, index) => ({ index, toString: () => 'cab'[index % 3] }));
const expected = (place) => (place % 100000) * 3 + [1, 2, 0][Math.floor(place / 100000)];
check('stable', mixed.sort().every((item, place) => item.index === expected(place)));

// Strings.
const pattern = `${'\u20ac'.repeat(20000)}x`;
const text = `\u20ac\u20ac${pattern}y${pattern}z`;
check('long pattern', text.indexOf(pattern) === 2 && text.lastIndexOf(pattern) === 20004);
check('absent pattern', !text.includes(`${pattern}x`));
check('sigma', 'ΑΣ ΑΣΑ Σ Α.Σ. \u{10400}Σ ΑΣ\u{10400} Α\ud800Σ'.toLowerCase() === 'ας ασα σ α.ς. \u{10428}ς ασ\u{10428} α\ud800σ');
check('normal form', 'e\u0301\ud800\udc00\udc00e\u0301'.normalize() === '\xe9\u{10000}\udc00\xe9');
