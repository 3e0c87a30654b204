// A deletion leaves a hole.
function count(items) {
  let found = 0;
  for (let i = 0; i < items.length; i++) if (items[i]) found++; // site
  return found;
}
const items = [];
for (let i = 0; i < 50; i++) items.push(i);
for (let i = 0; i < 5e4; i++) count(items);
delete items[3]; // origin
count(items);
