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

// The same for doubles, which reach these unboxed.
const doubles = [0.5, -0, 0, 3, -7, 1e300, -1e-300, 2 ** 53, NaN, Infinity, -Infinity];
const ofDoubles = ['Number.isInteger', 'Number.isFinite', 'Number.isNaN', 'isFinite', 'Math.sign', 'Math.cbrt'];
ofDoubles.push('Math.sinh', 'Math.cosh', 'Math.tanh', 'Math.log1p', 'Math.expm1', 'Math.hypot', 'parseInt');
for (const name of ofDoubles) {
  const rest = { 'Math.hypot': [3], parseInt: [10] }[name] ?? [];
  for (const [form, inputs] of [['value * 1.5 / 1.5', doubles], ['value | 0', [0, 1, -9, 2 ** 31]]]) {
    const source = `return [(value) => ${name}(${form}, ${rest}), (value) => ${form}, ${name}]`;
    const [direct, convert, builtin] = new Function(source)();
    const expected = (value) => Reflect.apply(builtin, null, [convert(value), ...rest]);
    warm(() => inputs.forEach((value) => assertEqual(direct(value), expected(value))));
  }
}
assertEqual([Math.hypot(3, 4), Math.hypot(2, 3, 6), Math.hypot(NaN, -Infinity), Math.hypot()], [5, 7, Infinity, 0]);

const texts = ['', 'a', 'ab', 'ba', 'abab', 'éab', 'π', 'abπab', `${'ab'.repeat(9)}${'ba'.repeat(9)}é`];
for (const affix of ['', 'a', 'é', 'ab', 'abab', 'π', 'ababa']) {
  const has = new Function('text', `return [text.startsWith('${affix}'), text.endsWith('${affix}')]`);
  const expected = (text) => [text.indexOf(affix) === 0, text.slice(text.length - affix.length) === affix];
  warm(() => texts.forEach((text) => assertEqual(has(text), expected(text))));
  assertEqual(has(new String(affix)), [true, true]);
}

const moved = (date, time) => [date.getTime(), date.setTime(time), date.valueOf()];
warm((turn) => assertEqual(moved(new Date(turn), turn * 1e12), [turn, turn * 1e12, turn * 1e12]));
assertEqual(moved(new Date(NaN), 1), [NaN, 1, 1]);
assertThrows(() => moved({ __proto__: Date.prototype }, 1), TypeError);

// Across several batches, no number comes twice.
const drawn = new Set();
const draw = () => drawn.add(Math.random()).add(Math.random());
for (let turn = 0; turn < 500; turn++) draw();
assertEqual([drawn.size, [...drawn].every((number) => number >= 0 && number < 1)], [1000, true]);

const literal = () => /a(.)/g;
warm(() => {
  const regexp = literal();
  assertEqual([regexp === literal(), regexp.lastIndex, regexp.exec('bab')[1], regexp.lastIndex], [false, 0, 'b', 3]);
  regexp.compile('x');
});
