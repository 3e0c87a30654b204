// A path of a hot function runs for the first time.
function sum(items, limit) {
  let total = 0;
  for (const item of items) {
    if (item > limit) return limit.toFixed(); // site
    total += item;
  }
  return total;
}
const items = Array.from({ length: 50 }, (_, i) => i);
for (let i = 0; i < 5e4; i++) sum(items, 100);
sum(items, 10); // origin
