// The object is still young when it is made to refer to itself.
function test() {
  const object = { self: 'none' };
  object.self = object;
  return object;
}
top(test, () => test().self.self === undefined);
