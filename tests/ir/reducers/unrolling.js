// A copy that runs four turns at a time comes before the loop.
function test(x) {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum ^= x[i];
  return sum;
}
top(test, () => test(Int32Array.of(1, 2, 4, 8, 16, 32, 64)));
