// A name comes as a number.
function greet(name) {
  return 'Hello, ' + name; // site
}
const run = (name, count) => {
  for (let i = 0; i < count; i++) greet(name); // origin
};
run('you', 2e6);
run(7, 10);
