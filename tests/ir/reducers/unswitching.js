// The option is tested before the loop, which has a copy for each answer.
function test(n, doubles) {
  let sum = 0;
  for (let i = n; i !== 0; i >>= 1) sum ^= doubles === true ? i << 1 : i;
  return sum;
}
top(test, () => [test(9, true), test(9, false)]);
