// The stubs for maps, sets and slices agree with the builtins that they stand in front of.

const hashed = [{}, [1], Object.create(null), () => 0, { a: 1, b: 2, c: 3 }];
hashed[4].more = 1;
const keys = [0, -1, 255, 256, 2 ** 30 - 1, -(2 ** 30), 2 ** 30, 0.5, NaN, '', 'a', 'name', '12', 'π', 1n];
keys.push(null, undefined, true, Symbol.iterator, ...hashed);

warm(() => {
  const [map, set, weak] = [new Map(), new Set(), new WeakMap()];
  keys.forEach((key, index) => {
    assertEqual([map.has(key), map.get(key), set.has(key), weak.has(key)], [false, undefined, false, false]);
    assertEqual(map.set(key, -1).set(key, index), map);
    assertEqual(set.add(key).add(key), set);
    if (hashed.includes(key)) weak.set(key, index);
  });
  assertEqual([[...map.keys()], [...set]], [keys, keys]);
  keys.forEach((key, index) => {
    assertEqual([map.get(key), set.has(key)], [index, true]);
    assertEqual(weak.get(key), hashed.includes(key) ? index : undefined);
  });
  const spelled = ['na', 'me'].join('');
  assertEqual([map.get(spelled), map.get(spelled), map.get(-0), map.has([1])], [11, 11, 0, false]);
  assertEqual([map.delete(spelled), map.has('name'), weak.delete(hashed[0]), weak.has(hashed[0])], [true, false, true, false]);
  assertThrows(() => map.get.call(set, 1), TypeError);
});

const numbers = new Map();
for (let i = 0; i < 3000; i++) numbers.set(i * 77 - 5000, i);
for (let i = 0; i < 3000; i++) assertEqual(numbers.get(i * 77 - 5000), i);

for (const alphabet of ['abcdefghijklmnopqrstuvwxyz', 'αβγδεabcdefghijklmnopqrstu']) {
  for (const text of [alphabet, `--${alphabet}`.slice(2), alphabet.slice(0, 14) + alphabet.slice(14)]) {
    for (let start = 0; start <= 26; start += 2) {
      for (let end = start; end <= 27; end++) assertEqual(text.slice(start, end), [...alphabet].slice(start, end).join(''));
      assertEqual([text.substring(start), text.substring(start, 0)].reverse().join(''), alphabet);
    }
  }
}

warm(() => {
  const table = Object.assign(Object.create(null), { a: 1, 7: 1, [Symbol.iterator]: 1 });
  for (const object of [table, { ...table }, new Proxy(table, {})]) {
    const asked = ['a', '7', 7, Symbol.iterator, 'b', 'toString', '8'];
    const expected = [true, true, true, true, false, false, false];
    assertEqual(asked.map((key) => Object.hasOwn(object, key)), expected);
    assertEqual(asked.map((key) => Object.prototype.hasOwnProperty.call(object, key)), expected);
  }
});

warm(() => {
  const [object, spelled] = [{}, ['na', 'me'].join('')];
  const mixed = [0.5 + 0.5 * hashed.length - 2, 'same', object, spelled, 'other', NaN];
  const wanted = [1, 'name', spelled, object, {}, 'other', 'otter', NaN];
  assertEqual(wanted.map((value) => mixed.indexOf(value)), [0, 3, 3, 2, -1, 4, -1, -1]);
  assertEqual(wanted.map((value) => mixed.includes(value)), [true, true, true, true, false, true, false, true]);
  assertEqual([[4, 5].indexOf(5), [4, 5].includes(6), [4].includes('4'), ['name'].indexOf(spelled)], [1, false, false, 0]);

  const table = Object.assign(Object.create(null), { a: 1, b: 2, 7: 3 });
  assertEqual(['a', 'b', '7', 'c', Symbol.match].map((key) => table[key]), [1, 2, 3, undefined, undefined]);
  assertEqual([new Map(), [], new TypeError()].map((value) => [Map, Array, Error].findIndex((type) => value instanceof type)), [0, 1, 2]);
});
