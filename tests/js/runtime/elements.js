// Arrays keep their elements through every change of kind and of backing store.

const at = (array, index) => array[index];
const put = (array, index, value) => void (array[index] = value);

warm(() => {
  const array = [1, 2, 3];
  put(array, 3, 4);
  put(array, 0, -0);
  put(array, 6, NaN);
  assertEqual([at(array, 0), at(array, 5), 5 in array, at(array, 6), at(array, -1)], [-0, undefined, false, NaN, undefined]);
  put(array, 1, 'text');
  put(array, 2 ** 32 - 2, 'last');
  assertEqual([array.length, at(array, 1), at(array, 2 ** 32 - 2)], [2 ** 32 - 1, 'text', 'last']);
  array.length = 3;
  assertEqual(array, [-0, 'text', 3]);
});

// Filled from the end, it starts as a dictionary and ends flat.
{
  const array = [];
  for (let i = 5000; i >= 0; i--) put(array, i, i / 2);
  assertEqual([array.length, Object.keys(array).length, at(array, 4999)], [5001, 5001, 2499.5]);
}

// `shift` moves the start of the backing store, which the collector must follow.
for (const make of [(i) => i, (i) => i + 0.5, (i) => ({ valueOf: () => i })]) {
  const queue = Array.from({ length: 9000 }, (_, i) => make(i));
  for (let i = 0; i < 12000; i++) {
    assertEqual(+queue.shift(), +make(i));
    queue.push(make(i + 9000));
    if (i % 4000 === 0) $262.gc();
  }
}

// An element that can't be deleted stops `length`.
{
  const array = [0, 1, 2, 3];
  Object.defineProperty(array, 1, { configurable: false });
  array.length = 0;
  assertEqual(array, [0, 1]);
  Object.defineProperty(array, 'length', { writable: false });
  put(array, 2, 2);
  assertEqual(array, [0, 1]);
}

for (const restrict of [Object.preventExtensions, Object.seal, Object.freeze]) {
  const array = restrict([1, 2]);
  warm(() => (put(array, 0, 1.5), put(array, 2, 3)));
  assertEqual(array, [restrict === Object.freeze ? 1 : 1.5, 2]);
}
