// One text turns an array of integers into an array of anything.
function count(items) {
  let found = 0;
  for (let i = 0; i < items.length; i++) if (items[i]) found++; // site
  return found;
}
const items = Array.from({ length: 50 }, (_, i) => i);
for (let i = 0; i < 5e4; i++) count(items);
items[3] = 'three'; // origin
count(items);
