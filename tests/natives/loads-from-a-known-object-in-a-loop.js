// A load from a known object stays behind the check of its shape, when that check stays in its loop.

function withFields() {
  const object = {};
  for (const key of 'abcdefghijkl') object[key] = 1;
  object.weight = 1.5;
  return object;
}
const known = withFields();
known.weight = 2.5;
withFields().more = 1;

function total(turns, other) {
  const count = turns | 0;
  let sum = 0.5;
  for (let outer = 0; outer < count; outer++) {
    sum += known.weight;
    sum += other.x;
    for (let inner = 0; inner < count; inner++) sum += inner;
  }
  return sum;
}

%PrepareFunctionForOptimization(total);
for (let turn = 0; turn < 30; turn++) total(3, { x: 1 });
%OptimizeFunctionOnNextCall(total);
console.log(total(3, { x: 1 }));
// A check that was moved before the loop fails, so the next code leaves them all in place.
console.log(total(0, { y: 1 }));
%OptimizeFunctionOnNextCall(total);
console.log(total(3, { x: 1 }));

// Where the double's box was, there is now a number that is no address.
delete known.weight;
known.other = 1e9;
console.log(total(3, { x: 1 }));
