// Property cells go from constant to Smi to double to anything, and die with their property.

var counter = 0;
const readCounter = () => counter;
const writeCounter = (value) => void (counter = value);
for (const value of [0, 1, 2 ** 31, 0.5, -0, 7, 'text', 0.5]) {
  const before = readCounter();
  const kept = [before];
  warm(() => (writeCounter(value), assertEqual(readCounter(), value)));
  assertEqual(kept, [before]);
}

const readLater = () => later;
assertThrows(readLater, ReferenceError, 'later is not defined');
globalThis.later = 1;
warm(() => assertEqual(readLater(), 1));
Object.defineProperty(globalThis, 'later', { get: () => 2 });
warm(() => assertEqual(readLater(), 2));
delete globalThis.later;
assertThrows(readLater, ReferenceError);
globalThis.later = 3;
warm(readLater);
$262.evalScript('let later = 4');
assertEqual([readLater(), globalThis.later], [4, 3]);

Object.defineProperty(globalThis, 'counter', { writable: false });
writeCounter(9);
assertEqual(readCounter(), 0.5);

const readEarly = () => early;
warm(() => assertThrows(readEarly, ReferenceError, "Cannot access 'early' before initialization"));
let early;
warm(() => assertEqual(readEarly(), undefined));
early = 5;
assertEqual(readEarly(), 5);
