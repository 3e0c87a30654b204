// A loop reads one item too many.
function sum(items, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += items[i] | 0; // site
  return total;
}
const items = Array.from({ length: 50 }, (_, i) => i);
for (let i = 0; i < 5e4; i++) sum(items, 50);
sum(items, 51); // origin
