// An array that is only taken apart is not made.
const both = (a, b) => [b, a];
function test(a, b) {
  const [first, second] = both(a, b);
  return first - second;
}
mid(test, () => test(1, 2));
