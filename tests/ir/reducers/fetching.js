// The factor is put in a register before the loop.
function test(x) {
  while (x < 100) x *= 1.5;
  return x;
}
top(test, () => test(1.5));
