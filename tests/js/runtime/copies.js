// Spreading, assigning and deleting give the same objects when their short cuts are warm.

const text = JSON.stringify;
const values = [1, 1, 1.5, 2, 'text', 2 ** 31, null];

for (const value of values) {
  warm(() => {
    const source = { b: value, c: 0.5, d: 3, e: 4, f: 5 };
    const merged = { a: 1, b: 2, ...source };
    const assigned = Object.assign({}, { a: 1, b: 2 }, source);
    source.c = 9.5;
    for (const object of [merged, assigned, { ...merged }]) {
      assertEqual(text(object), `{"a":1,"b":${text(value)},"c":0.5,"d":3,"e":4,"f":5}`);
    }
    delete assigned.a;
    delete assigned.d;
    assigned.a = value;
    assertEqual(text(assigned), `{"b":${text(value)},"c":0.5,"e":4,"f":5,"a":${text(value)}}`);
  });
}

// A setter that comes later takes over from the short cut.
const prototype = {};
const assign = () => Object.assign(Object.create(prototype), { x: 1 });
warm(() => assertEqual(Object.keys(assign()), ['x']));
Object.defineProperty(prototype, 'x', { set() {} });
assertEqual(Object.keys(assign()), []);

warm(() => {
  const hidden = Object.defineProperty({ a: 1 }, 'b', { value: 2 });
  assertEqual(text([{ ...hidden }, { z: 0, ...hidden }, { ...{ 0: 1, a: 2 } }]), '[{"a":1},{"z":0,"a":1},{"0":1,"a":2}]');
  assertThrows(() => Object.assign(Object.freeze({ a: 1 }), { a: 2 }), TypeError);
});
