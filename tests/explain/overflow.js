// A product outgrows 32 bits.
function square(x) {
  return x * x; // site
}
function sumOfSquares(from) {
  let sum = 0;
  for (let x = from; x < from + 20; x++) sum ^= square(x) > 100;
  return sum;
}
for (let i = 0; i < 1e5; i++) sumOfSquares(i & 63);
sumOfSquares(1e5);
