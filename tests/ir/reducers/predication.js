// The index is checked at the first turn and at the last, and not in the loop.
function test(x, n, stride) {
  let count = 0;
  for (let i = 0, at = 0; i < n; i++, at += stride) if (x[at] === 0) count ^= i;
  return count;
}
top(test, () => test(Int32Array.of(1, 1, 0, 0, 1, 1, 0, 0), 4, 2));
