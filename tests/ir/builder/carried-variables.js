// A variable outside the function is written on each turn, but not read.
let seed = 1;
function test(n) {
  for (let i = n; i !== 0; i >>= 1) seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
}
top(test, () => {
  seed = 2 ** 31;
  test(9);
  return seed;
});
