// Below 42 there is room for one more, so nothing checks for overflow.
function test(a, b) {
  const x = a ^ Math.imul(b, b);
  if (x < 42) return x + 1;
  return 0;
}
top(test, () => [test(1, 2), test(100, 2)]);
