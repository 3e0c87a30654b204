// A remainder by zero is NaN.
function bucket(values, count) {
  let last = 0;
  for (const value of values) last = value % count; // site
  return last;
}
const values = Array.from({ length: 30 }, (_, i) => i);
for (let i = 0; i < 1e5; i++) bucket(values, 7);
bucket(values, 0); // origin
