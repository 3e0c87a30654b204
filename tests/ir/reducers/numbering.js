// Once their constants have moved outside, both sums are the same.
function test(a, b) {
  return Math.imul((((a + 1) | 0) + b) | 0, (((b + 1) | 0) + a) | 0);
}
top(test, () => test(3, 4));
