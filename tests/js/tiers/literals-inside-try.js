// A literal that is made by a call has a way to the handler only if the handler's registers live there.

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

function link(x, y, fallback) {
  let point = new Point(x, y);
  try {
    point = { x, y, next: point };
    if (x > 2) throw y;
    point = [x, { x, y, next: point }];
  } catch {
    return fallback.x;
  }
  return point[0];
}

const fallback = new Point(-1, 0);
for (let round = 0; round < 3; round++) {
  for (const [x, y] of [[4, 1.5], [6, 2], [4, 1.5], [6, 1], [0, 0.5], [2 ** 30, 2 ** 30 - 1]]) {
    assertEqual(link(x, y, fallback), x > 2 ? -1 : x);
  }
}
