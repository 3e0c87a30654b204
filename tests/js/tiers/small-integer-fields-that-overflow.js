// An object that is not allocated inside a loop still holds only small integers in a field that is
// meant for them.

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(other) {
    return new Point(this.x + other.x, this.y + other.y);
  }
}

function doubled(x, turns) {
  let point = new Point(x, 1);
  for (let outer = 0; outer < turns; outer++) {
    for (let middle = 0; middle < turns; middle++) {
      for (let inner = 0; inner < turns; inner++) point = point.plus(point);
    }
  }
  return [point.x, point.y];
}

for (let round = 0; round < 200; round++) assertEqual(doubled(4, 2), [2 ** 10, 2 ** 8]);
assertEqual(doubled(8, 3), [2 ** 30, 2 ** 27]);
assertEqual(doubled(4, 4), [2 ** 66, 2 ** 64]);
