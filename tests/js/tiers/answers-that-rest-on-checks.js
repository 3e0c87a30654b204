// A test that ranges decide does not use its number, but the check behind those ranges must stay.
for (const [body, x, y, expected] of [
  ['(x | 0) + 1 > 2147483647', 2147483647, 0, true],
  ['x * y >= -2147483648', -100000, 100000, false],
  ['Math.max(x * y, 0) > 2147483647', 100000, 100000, true],
  ['(x & 7) % (y & 3) < 3', 3, 0, false],
  ['(x & 7) / (y & 3) >= 0', 0, 0, false],
  ['x % y === x % y', 1, 0, false],
  ['x < 0 || y < 0 || x / y >= 0', 0, 0, false],
  ['x < 0 || x > 9 || x / y < 10', 1, 0, false],
  ['Math.floor(x + 0.5) + 1 <= 2147483647', 1e10, 0, false],
  ['Number.isInteger(x / y)', 3, 2, false],
  ['Number.isSafeInteger(x * y)', 1e9, 1e9, false],
  ['Number.isNaN(x % y)', 1, 0, true],
  ['isFinite(x / y)', 1, 0, false],
]) {
  const test = new Function('x', 'y', `return ${body}`);
  warm(() => test(4, 2));
  assertEqual([body, test(x, y)], [body, expected]);
}
