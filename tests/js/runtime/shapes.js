// Objects keep their properties through every change of layout, and caches notice each one.

const read = (o) => [o.a, o.b, o.c];
const write = (o, value) => void (o.b = value);

// A field widens from Smi to Double to anything, while older objects still have the old shape.
{
  const make = () => ({ a: 1, b: 2, c: 3 });
  const objects = Array.from({ length: 20 }, make);
  warm((i) => write(objects[i], i));
  write(objects[0], 0.5);
  warm((i) => assertEqual(read(objects[i]), [1, i || 0.5, 3]));
  const number = objects[0].b;
  write(objects[1], 'text');
  const shared = objects[0].b;
  write(objects[0], 1.5);
  assertEqual([number, shared, ...read(objects[0]), ...read(make())], [0.5, 0.5, 1, 1.5, 3, 1, 2, 3]);
}

// Deleting and adding again, in small objects and in dictionaries.
for (const padding of [0, 30, 1100]) {
  const o = { a: 1, b: 2, c: 3 };
  for (let i = 0; i < padding; i++) Object.defineProperty(o, `p${i}`, { value: i });
  warm(() => assertEqual(read(o), [1, 2, 3]));
  delete o.b;
  warm(() => assertEqual(read(o), [1, undefined, 3]));
  write(o, 4);
  assertEqual([Object.keys(o), read(o)], [['a', 'c', 'b'], [1, 4, 3]]);
  Object.defineProperty(o, 'b', { get: () => 5 });
  warm(() => write(o, 6));
  Object.defineProperty(o, 'b', { value: 7, writable: true });
  warm((i) => write(o, i));
  Object.freeze(o);
  write(o, 8);
  assertEqual(read(o), [1, 19, 3]);
}

// An object that returns to a shape does not bring back that shape's constants.
{
  const o = { x: 1 };
  const x = () => o.x;
  warm(x);
  delete o.x;
  o.x = 2;
  assertEqual(x(), 2);
}

// Slack tracking shrinks objects that exist, and later ones overflow into the property array.
{
  function Point(count) {
    for (let i = 0; i < count; i++) this[`p${i}`] = i + 0.5;
  }
  const points = Array.from({ length: 30 }, (_, i) => new Point(i));
  $262.gc();
  points[0].late = 1;
  points.forEach((point, i) => assertEqual(Object.values(point).length, i || 1));
  assertEqual(points[29].p28, 28.5);
}

// Changes anywhere along a prototype chain.
{
  const top = { c: 'top' };
  const middle = Object.create(top);
  const o = Object.create(middle);
  const expect = (...values) => warm(() => assertEqual(read(o), values));
  expect(undefined, undefined, 'top');
  top.a = 1;
  top.c = 2 ** 40;
  expect(1, undefined, 2 ** 40);
  middle.c = 'middle';
  expect(1, undefined, 'middle');
  Object.setPrototypeOf(middle, new Proxy({}, { get: (_, key) => key }));
  expect('a', 'b', 'middle');
  Object.setPrototypeOf(middle, top);
  warm(() => write(Object.create(middle), 1));
  let seen;
  Object.defineProperty(top, 'b', { set: (value) => (seen = value) });
  write(o, 9);
  assertEqual([seen, Object.keys(o)], [9, []]);
}

// One site, from one shape to many.
{
  const objects = Array.from({ length: 20 }, (_, i) => ({ [`k${i}`]: 0, a: i, b: 0 }));
  warm((round) => objects.forEach((o, i) => (write(o, round), assertEqual(read(o), [i, round, undefined]))));
}
