// Each of these is past a maximum, and throws a RangeError without first doing the work.
let half = 'x';
while (half.length < 2 ** 28) half += half;
const top = 1n << 16000000n;
const cases = {
  padStart: () => ''.padStart(2 ** 40),
  padEnd: () => 'x'.padEnd(2 ** 29, 'ab'),
  concat: () => half.concat(half),
  template: () => `${half}${half}`,
  join: () => [half, half, half].join(''),
  separators: () => Array(2 ** 32 - 1).join('ab'),
  'array-like join': () => Array.prototype.join.call({ length: 2 ** 53 - 1 }),
  'typed join': () => new Uint8Array(9).join(half),
  stringify: () => JSON.stringify(Array(2 ** 32 - 1)),
  map: () => Array.prototype.map.call({ length: 2 ** 32 }, Object),
  slice: () => Array.prototype.slice.call({ length: 2 ** 32 }),
  toSorted: () => Array.prototype.toSorted.call({ length: 2 ** 32 }),
  with: () => Array.prototype.with.call({ length: 2 ** 32 }, 0, 0),
  apply: () => Object.apply(null, Array(2 ** 31)),
  construct: () => Reflect.construct(Object, { length: 2 ** 53 }),
  'typed from': () => Float64Array.from({ length: 2 ** 53 }),
  'typed like': () => new Uint8Array({ length: 2 ** 40 }),
  shared: () => new SharedArrayBuffer(2 ** 50),
  resizable: () => new ArrayBuffer(0, { maxByteLength: 2 ** 52 }),
  transfer: () => new ArrayBuffer(1).transfer(2 ** 50),
  'four gigabytes': () => new ArrayBuffer(2 ** 32),
  'many reservations': () => Array.from({ length: 1e5 }, () => new ArrayBuffer(1, { maxByteLength: 2 ** 20 })),
  product: () => top * top,
  power: () => 10n ** 100000000n,
  'right shift': () => 1n >> -(2n ** 64n),
  asUintN: () => BigInt.asUintN(2 ** 50, -1n),
  digits: () => BigInt('9'.repeat(1e7)),
  toFixed: () => (1).toFixed(2 ** 31),
};
for (const [name, run] of Object.entries(cases)) {
  let thrown;
  try {
    run();
  } catch (error) {
    thrown = error;
  }
  if (!(thrown instanceof RangeError)) throw new Error(`${name}: ${thrown}`);
}
