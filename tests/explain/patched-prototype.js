// A method is replaced after it has been inlined.
class Shape {
  area() { return 1; }
}
function total(shapes) {
  let sum = 0;
  for (const shape of shapes) sum += shape.area(); // site
  return sum;
}
const shapes = Array.from({ length: 50 }, () => new Shape());
for (let i = 0; i < 5e4; i++) total(shapes);
Shape.prototype.area = () => 2; // origin
total(shapes);
