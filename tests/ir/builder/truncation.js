// A sum that is only wanted in 32 bits is not checked, and unsigned values stay unboxed.
function test(a, b) {
  return ((((a + b) >>> 0) % 10) + b) | 0;
}
mid(test, () => test(-5, 2));
