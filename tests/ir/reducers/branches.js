// The second comparison is the mirror image of the first.
function test(a, b) {
  if (a < b) return a >= b ? 'never' : 'less';
  return 'not less';
}
top(test, () => [test(1, 2), test(2, 1)]);
