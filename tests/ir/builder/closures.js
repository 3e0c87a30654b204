// Neither the closure nor its context is allocated.
function test(x) {
  const add = (y) => x + y;
  return add(1) + add(2);
}
mid(test, () => test(3));
