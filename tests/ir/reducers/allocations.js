// Three objects share one allocation.
function test(x) {
  return { inner: { x }, other: { x } };
}
top(test, () => test('x'));
