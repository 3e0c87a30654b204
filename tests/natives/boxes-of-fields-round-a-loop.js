// The box of a Double field is no number to be carried round a loop unboxed.

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

const known = new Point(0, 0);
const items = [1, 2, 3, 4, 5, 6, 7, 8];
const spent = [1, 2, 3, 4];
function walk(x, d, turns, other) {
  let y = 3;
  const point = new Point(1, x);
  for (let outer = 0; outer < turns; outer++) {
    if (Object.hasOwn(other, 'x')) {
      for (const key in items) {
        if (key > 5) break;
        d = other.x;
      }
      const all = [];
      for (let inner = 0; inner < 3; inner++) {
        all.push(() => inner + (d & x));
        delete spent[inner];
      }
      for (const get of all) y ^= get();
    }
  }
  return [point.x, point.y, y].join();
}

new Point(0.5, 0.5);
%PrepareFunctionForOptimization(walk);
for (let turn = 0; turn < 9; turn++) walk(0, 0.5, 4, known);
%OptimizeFunctionOnNextCall(walk);
print(walk(0, 0.5, 4, known));
