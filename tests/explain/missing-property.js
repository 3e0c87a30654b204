// One user gains a property late.
const user = (id) => ({ id, score: id * 2 });
function total(users) {
  let sum = 0;
  for (const each of users) sum += each.score; // site
  return sum;
}
const users = Array.from({ length: 50 }, (_, id) => user(id));
users[7].isAdmin = true; // origin
for (let i = 0; i < 4e5; i++) total(users);
