// What optimised code expands in place agrees with the builtins, which `Reflect.apply` reaches.

const values = [0, 7, -3, -0, 1.5, NaN, 2 ** 53, '', '12', 'x', null, undefined, true, {}];
const functions = ['Boolean', 'String', 'Number', 'parseInt', 'isFinite'];
functions.push('Number.isInteger', 'Number.isSafeInteger', 'Number.isFinite', 'Number.isNaN');
for (const name of functions) {
  const [direct, builtin] = new Function(`return [(value) => ${name}(value), ${name}]`)();
  warm(() => values.forEach((value) => assertEqual(direct(value), Reflect.apply(builtin, null, [value]))));
}
const is = (left, right) => Object.is(left, right);
for (const [index, left] of values.entries()) values.forEach((right, other) => assertEqual(is(left, right), index === other));

for (const array of [[1, 2, 3], [0.5, , 2], ['a', , null], []]) {
  const at = new Function('array', 'index', `return array.at(index) // ${array}`);
  warm((turn) => assertEqual(at(array, turn - 10), array[turn < 10 ? array.length + turn - 10 : turn - 10]));
}
const codePoint = (index) => 'aπ😀'.codePointAt(index);
warm((turn) => assertEqual(codePoint(turn % 4), [97, 960, 0x1f600, 0xde00][turn % 4]));
assertEqual(codePoint(4), undefined);

for (const type of ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32']) {
  for (const order of ['', 'true', 'index & 1']) {
    const [get, set, isLittle] = new Function(`return [
      (view, index) => view.get${type}(index, ${order}),
      (view, index, value) => view.set${type}(index, value, ${order}),
      (index) => ${order || false},
    ]`)();
    const [view, twin] = [0, 1].map(() => new DataView(new ArrayBuffer(30), 3, 23));
    warm((index) => {
      const value = index * 0x9e3779b1;
      set(view, index, value);
      Reflect.apply(twin[`set${type}`], twin, [index, value, isLittle(index)]);
      assertEqual([...new Uint8Array(view.buffer)], [...new Uint8Array(twin.buffer)]);
      assertEqual(get(view, index), Reflect.apply(twin[`get${type}`], twin, [index, isLittle(index)]));
    });
    assertThrows(() => get(view, 24 - globalThis[`${type}Array`].BYTES_PER_ELEMENT), RangeError);
    view.buffer.transfer();
    assertThrows(() => set(view, 0, 1), TypeError);
  }
}

// A bound function's name and length are those that its target had when it was bound.
function target(a, b, c) {}
const bound = target.bind(null, 1);
Object.defineProperties(target, { name: { value: 'other' }, length: { value: 9 } });
assertEqual([bound.name, bound.length, target.bind().name, bound.bind(0, 1, 2, 3).length], ['bound target', 2, 'bound other', 0]);
