// Each shape gets its own method, inlined.
class Square {
  sides() { return 4; }
}
class Triangle {
  sides() { return 3; }
}
function test(figure) {
  return figure.sides();
}
mid(test, () => [test(new Square()), test(new Triangle())]);
