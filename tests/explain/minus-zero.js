// Zero times a negative number is no integer.
function scale(values, factor) {
  let last = 0;
  for (const value of values) last = value * factor; // site
  return last;
}
const values = Array.from({ length: 30 }, (_, i) => i);
for (let i = 0; i < 1e5; i++) scale(values, 2);
scale(values, -2); // origin
