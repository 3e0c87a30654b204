// The outer loop is not peeled, so its invariants move out of it.
function test(options, n) {
  let sum = 0;
  for (let i = n; i !== 0; i >>= 1) {
    sum ^= options.seed * 3;
    while (sum > 100) sum >>= 1;
  }
  return sum;
}
top(test, () => test({ seed: 500 }, 9));
