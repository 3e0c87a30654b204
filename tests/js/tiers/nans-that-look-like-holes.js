// A typed array can hold the NaN that stands for a hole. Stored in a plain array, it is still a NaN.

const odd = new Float64Array(new Uint32Array([0xfff7ffff, 0xfff7ffff]).buffer);
const ways = [
  'odd[0]',
  'Math.min(odd[0], other)',
  'Math.min(other, odd[0])',
  'Math.max(odd[0], other)',
  'Math.max(other, odd[0])',
  'odd[0] * 1',
  'odd[0] + other',
  '-Math.abs(odd[0])',
];

const read = (items, index) => [index in items, items[index]];

for (const way of ways) {
  const store = new Function('items', 'odd', 'other', `items[1] = ${way}`);
  for (let turn = 0; turn < 2000; turn++) {
    const items = [0.5, , 2.5];
    assertEqual(read(items, 1), [false, undefined]);
    store(items, odd, 0.5);
    assertEqual(read(items, 1), [true, NaN]);
  }
}
