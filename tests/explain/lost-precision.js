// A division that has always come out even does not.
function share(total, count) {
  let sum = 0;
  for (let i = 0; i < 20; i++) sum += (total + i * count) / count; // site
  return sum;
}
for (let i = 0; i < 1e5; i++) share(12, 4);
share(13, 4); // origin
