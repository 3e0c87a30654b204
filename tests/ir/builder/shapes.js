// One check of the shape serves for all the fields.
function test(point) {
  point.x += point.y;
  return point.x;
}
mid(test, () => test({ x: 1, y: 2 }));
