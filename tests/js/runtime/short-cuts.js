// The short cuts that builtins and missed caches take give what the long way does.

// ---- Iterators that are stepped from Rust

function stepped(iterator) {
  const items = [];
  for (let result = iterator.next(); !result.done; result = iterator.next()) items.push(result.value);
  return items;
}
const sources = [[1, , 2.5], ['a', null], new Uint8Array([1, 2]), new BigInt64Array([3n]), { length: 1, 0: 5, 1: 6 }];
for (const source of sources) {
  for (const kind of ['keys', 'values', 'entries']) {
    const make = () => Array.prototype[kind].call(source);
    assertEqual([...make()], stepped(make()));
  }
}
assertEqual([...'a😀\ud83dπ\ude00\ud83d'], ['a', '😀', '\ud83d', 'π', '\ude00', '\ud83d']);
{
  const array = [1, 2];
  const iterator = array.values();
  assertEqual([iterator.next().value, ...iterator], [1, 2]);
  array.push(3);
  assertEqual([...iterator], []);
  const bytes = new Uint8Array(2);
  assertThrows(() => Object.groupBy(bytes.values(), () => bytes.buffer.transfer()), TypeError);
}

// ---- Stores that have no handler

const truncate = (array, length) => ((array.length = length), array.length);
warm((turn) => assertEqual(truncate([1, 2.5, 3], turn), turn));
assertEqual(truncate(Object.freeze([1, 2]), 0), 2);
assertEqual(truncate(Object.seal([1, 2]), 0), 2);
assertEqual(truncate(Object.defineProperty([1, 2], 'length', { writable: false }), 0), 2);
assertThrows(() => truncate([1], -1), RangeError);

const put = (object, key, value) => void (object[key] = value);
for (const prototype of [null, {}]) {
  const table = Object.create(prototype);
  for (let index = 0; index < 300; index++) put(table, `key${index}`, index);
  assertEqual([Object.keys(table).length, table.key299], [300, 299]);
  let seen;
  if (prototype) Object.defineProperties(prototype, { hook: { set: (value) => (seen = value) }, fixed: { value: 0 } });
  put(table, 'hook', 1);
  put(table, 'fixed', 2);
  put(Object.preventExtensions(table), 'late', 3);
  assertEqual([seen, table.fixed, table.late], prototype ? [1, 0, undefined] : [undefined, 2, undefined]);
}

const resizable = new Int32Array(new ArrayBuffer(8, { maxByteLength: 16 }));
for (const [array, value] of [[resizable, 7], [new Float16Array(2), 1.5], [new BigInt64Array(2), -7n]]) {
  const swap = new Function('array', 'index', 'value', `array[index] = value; return array[index] // ${value}`);
  warm((turn) => assertEqual(swap(array, (turn % 4) - 1, value), [undefined, value, value, undefined][turn % 4]));
}

// ---- Objects with elements

{
  const source = { 0: 'a', 5: 1.5, name: 'x' };
  const copy = { ...source };
  copy[0] = 'b';
  assertEqual([Object.entries(copy), source[0]], [[['0', 'b'], ['5', 1.5], ['name', 'x']], 'a']);
  const thawed = { ...Object.freeze(source) };
  thawed[5] = 2;
  assertEqual(thawed[5], 2);
}
function visited(object) {
  const keys = [];
  for (const key in object) keys.push(key), delete object[2];
  return keys;
}
warm(() => assertEqual(visited(Object.assign([5, 6, 7], { name: 1 })), ['0', '1', 'name']));
assertEqual(visited(Object.assign([], { name: 1 })), ['name']);

// ---- Text

for (let length = 1; length < 20; length++) {
  const text = 'abcdefghijklmnopqrst'.slice(0, length);
  for (let index = 0; index < length; index++) {
    const other = `${text.slice(0, index)}"${text.slice(index + 1)}`;
    assertEqual([`${text}.`.startsWith(other), `.${text}`.includes(other), [text].includes(other)], [false, false, false]);
    assertEqual(JSON.stringify(other), `"${other.replace('"', '\\"')}"`);
  }
  assertEqual([`aa${text}`.indexOf(`${text}.`), `.${text}`.indexOf(text)], [-1, 1]);
  const bytes = Uint8Array.from(text, (letter, index) => letter.charCodeAt(0) * index);
  assertEqual([...Uint8Array.fromBase64(bytes.toBase64())], [...bytes]);
  assertEqual(bytes.toHex(), Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''));
}
assertEqual(['-'.repeat(64).length, '-'.repeat(65).length, 'π'.repeat(2), '-'.repeat(0)], [64, 65, 'ππ', '']);
assertEqual(['a', 'π', 'b', 1].join('é'), 'aéπébé1');
assertEqual(JSON.stringify({ a: 1, π: undefined, b: 'é' }), '{"a":1,"b":"é"}');

// ---- Dates at the ends of time

for (const [time, text] of [[8.64e15, '+275760-09-13'], [-8.64e15, '-271821-04-20'], [-864e5, '1969-12-31']]) {
  assertEqual(new Date(time).toISOString(), `${text}T00:00:00.000Z`);
}
