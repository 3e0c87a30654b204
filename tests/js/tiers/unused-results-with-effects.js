// An operator whose result nothing reads must still run the scripts that it reaches.

class Base {}
const uses = ['value instanceof Base', '+value', 'value | 0', 'value < 1', 'Math.abs(value)', 'bytes[9] = value', '`${value}`'];
for (const use of uses) {
  const run = new Function('value', 'Base', 'bytes', `${use};`);
  const bytes = new Int8Array(2);
  for (let turn = 0; turn < 40; turn++) run(turn & 1, Base, bytes);
  let calls = 0;
  const count = () => ++calls;
  run(new Proxy({ valueOf: count, toString: count }, { getPrototypeOf: () => (count(), null) }), Base, bytes);
  assertEqual(calls, 1);
}
