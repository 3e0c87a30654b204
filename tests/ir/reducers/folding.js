// A division by a power of two is a multiplication, and the constants of a sum come together.
function test(x, i) {
  return x / 8 + ((((i + 1) | 0) + 2) | 0);
}
top(test, () => test(1.5, 4));
