// The optimiser reads a known object's constant fields. It must not read those of a shape that the
// object has yet to get.

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

// It still has the shape with small integers when the class has moved on to doubles.
const origin = new Point(0, 0);
const sink = [1, 2];
function chain(x, y) {
  let point = new Point(x, y);
  for (let outer = 0; outer < 3; outer++) {
    const link = { y, next: point };
    for (let inner = 0; inner < 3; inner++) {
      sink[0] = origin.x;
      if (x < 0) assertEqual(link.next.y, outer ? 0 : y);
    }
    point = new Point(x, origin.x);
  }
}
for (const [x, y] of [[4, 1.5], [6, 2], [4, 1.5], [6, 1], [-(2 ** 30) - 1, 2 ** 30 - 1]]) chain(x, y);

// One site sees several constants, one of which gains the field after it was optimised.
for (let calls = 1; calls < 40; calls += 3) {
  const late = { first: 1 };
  const read = (object) => object.second;
  const readLate = new Function('read', 'late', 'return (isWanted) => (isWanted ? read(late) : 0)')(read, late);
  for (let turn = 0; turn < calls; turn++) {
    read(Object.assign({ first: 1 }, { second: turn }));
    assertEqual(readLate(true), undefined);
    late[`filler${turn & 1}`] = turn;
    delete late[`filler${turn & 1}`];
  }
  late.second = 7;
  assertEqual(readLate(true), 7);
}
