// Two objects that are alike merge field by field, and neither is allocated.
function test(flip, a, b) {
  const pair = flip ? { first: b, second: a } : { first: a, second: b };
  return pair.first - pair.second;
}
mid(test, () => [test(true, 1, 2), test(false, 1, 2)]);
