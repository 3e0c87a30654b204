// The neighbours of an item share its index.
function test(x, i) {
  return x[i] + x[i + 1] + x[i + 2];
}
top(test, () => test(Float64Array.of(0.5, 1, 2, 3), 1));
