// What was stored is not loaded again, but a store to another array may have changed it.
function test(x, y, i, value) {
  x[i] = value;
  y[i] = x[i] * x[i];
  return x[i];
}
const shared = new Float64Array(2);
top(test, () => test(shared, shared, 1, 1.5));
