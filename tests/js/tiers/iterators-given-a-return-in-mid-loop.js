// A loop over a plain array has no iterator, until its body gives iterators a `return`.

const prototype = Object.getPrototypeOf([].values());
let rests = [];
function tamper() {
  prototype.return = function () {
    rests.push(this.toArray());
    return {};
  };
}
function fail() {
  throw new RangeError('stop');
}
const caught = (run) => assertThrows(run, RangeError, 'stop');

const ways = [
  (act) => {
    for (const item of [1, 2, 3]) if (act(), item === 2) break;
  },
  (act) => {
    for (const item of [1, 2, 3]) if (act(), item === 2) return item;
  },
  (act) =>
    caught(() => {
      for (const item of [1, 2, 3]) if (act(), item === 2) fail();
    }),
  (act) => {
    const [first, second = act()] = [1, undefined, 3];
    return [first, second];
  },
  (act) => {
    const generator = (function* () {
      for (const item of [1, 2, 3]) yield item;
    })();
    generator.next();
    generator.next();
    act();
    generator.return();
  },
  (act) => caught(() => Object.groupBy([1, 2, 3], (item) => (act(), item === 2 && fail()))),
];
for (let index = 0; index < ways.length; index++) {
  warm(() => ways[index](() => {}));
  assertEqual(rests, []);
  ways[index](tamper);
  delete prototype.return;
  assertEqual(rests, [[3]]);
  rests = [];
}
