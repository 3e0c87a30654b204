// Each of an inlined function's returns takes the caller's branch itself.
const isDigit = (code) => {
  if (code < 48) return false;
  return code <= 57;
};
function test(code) {
  return isDigit(code) ? 'digit' : 'other';
}
mid(test, () => [test(40), test(50), test(60)]);
