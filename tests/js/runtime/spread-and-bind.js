// Spread arguments, bound functions and for…in, as what they were specialised on changes.

{
  const list = (...items) => items;
  const pass = (items) => list(...items);
  const forward = (...items) => list(0, ...items, 9);
  const source = [1, 2];
  warm(() => assertEqual([pass(source), forward(1, 2)], [[1, 2], [0, 1, 2, 9]]));
  assertEqual(pass(source) === source, false);
  warm(() => assertEqual([pass([1.5]), forward('a', 2.5)], [[1.5], [0, 'a', 2.5, 9]]));
  warm(() => assertEqual([pass([1, , 3]), pass(new Set('ab'))], [[1, undefined, 3], ['a', 'b']]));

  const again = (items) => list(...items);
  warm(() => again(source));
  const own = Object.assign([1, 2], { *[Symbol.iterator]() { yield 'own'; } });
  assertEqual(again(own), ['own']);

  const outer = () => forward(1, 2);
  warm(outer);
  const values = Array.prototype[Symbol.iterator];
  Array.prototype[Symbol.iterator] = function* () { yield 'patched'; };
  const result = outer();
  Array.prototype[Symbol.iterator] = values;
  assertEqual(result, [0, 'patched', 9]);
}

{
  function describe(first, second) {
    return new.target ? { first, second } : [this.name, first, second];
  }
  const bound = describe.bind({ name: 'bound' }, 1);
  const twice = bound.bind(null, 2);
  warm(() => assertEqual([bound(2), twice(3)], [['bound', 1, 2], ['bound', 1, 2]]));
  warm(() => assertEqual(new bound(2).second, 2));
}

{
  function ownKeys(object, other, change) {
    const keys = [];
    for (const key in object) {
      change?.(object);
      if (Object.prototype.hasOwnProperty.call(other, key)) keys.push(key);
    }
    return keys;
  }
  const pair = { a: 1, b: 2 };
  const child = Object.create(pair, { c: { enumerable: true } });
  warm(() => assertEqual([ownKeys(pair, pair), ownKeys(child, child)], [['a', 'b'], ['c']]));
  warm(() => assertEqual([ownKeys(pair, { b: 1 }), ownKeys(pair, 1)], [['b'], []]));
  warm(() => {
    const fresh = { a: 1, b: 2 };
    assertEqual(ownKeys(fresh, fresh, (object) => delete object.a), ['b']);
  });
}
