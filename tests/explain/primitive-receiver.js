// A string comes where objects have.
function lengths(items) {
  let sum = 0;
  for (const item of items) sum += item.length; // site
  return sum;
}
const items = Array.from({ length: 50 }, (_, length) => ({ length }));
for (let i = 0; i < 5e4; i++) lengths(items);
items[3] = 'three';
lengths(items);
