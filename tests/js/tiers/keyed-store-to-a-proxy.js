// The handler of a proxy has a cell where an element's has the shape to move to.
function add(target, index, amount) {
  target[index] += amount;
}
const numbers = [1, 2];
warm(() => add(new Proxy(numbers, {}), 1, 2));
assertEqual(numbers, [1, 42]);
