// Two shifts are a rotation, and a mask that is compared with zero is a test of bits.
function test(x) {
  return (x & 4) === 0 ? (x << 5) | (x >>> 27) : 0;
}
top(test, () => [test(3), test(4)]);
