// The array under forEach changes its kind.
function visit(items) {
  let sum = 0;
  items.forEach((item) => (sum ^= item)); // site
  return sum;
}
const items = Array.from({ length: 50 }, (_, i) => i);
for (let i = 0; i < 5e4; i++) visit(items);
items[3] = 0.5; // origin
visit(items);
