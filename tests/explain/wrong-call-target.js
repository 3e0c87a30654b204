// A loop that has only had one callback gets another.
const double = (x) => x * 2;
const negate = (x) => -x; // origin
function apply(callback, count) {
  let sum = 0;
  for (let i = 1; i < count; i++) sum += callback(i); // site
  return sum;
}
for (let i = 0; i < 4e4; i++) apply(double, 50);
apply(negate, 50);
