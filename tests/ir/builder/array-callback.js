// The builtin and its callback are inlined.
function test(values) {
  let sum = 0;
  values.forEach((value) => { sum ^= value; });
  return sum;
}
mid(test, () => test([1, 2, 4]));
