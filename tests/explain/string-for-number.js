// A quantity comes as text.
function cost(quantity) {
  let sum = 0;
  for (let i = 0; i < 20; i++) sum += i * quantity; // site
  return sum;
}
for (let i = 0; i < 1e5; i++) cost(i & 7);
cost('3'); // origin
