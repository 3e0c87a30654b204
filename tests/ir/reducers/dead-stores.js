// Only the last shape is stored.
function test(object) {
  object.a = true;
  object.b = true;
  object.c = true;
}
function Empty() {}
top(test, () => {
  const object = new Empty();
  test(object);
  return object;
});
