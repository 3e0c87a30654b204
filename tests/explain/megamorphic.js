// Each record has a key of its own before the common one.
function record(i) {
  return { ['tag' + i]: true, size: i }; // origin
}
function total(records) {
  let sum = 0;
  for (const each of records) sum += each.size; // site
  return sum;
}
const records = Array.from({ length: 20 }, (_, i) => record(i));
for (let i = 0; i < 1e5; i++) total(records);
