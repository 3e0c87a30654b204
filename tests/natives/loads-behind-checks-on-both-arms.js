// Each arm checks the shape, so none is checked after they meet. The load there must stay.

function total(turns, object) {
  const count = turns | 0;
  let sum = 0.5;
  for (let outer = 0; outer < count; outer++) {
    if (outer & 1) sum += object.odd;
    else sum -= object.even;
    sum += object.weight;
    for (let inner = 0; inner < count; inner++) sum += inner;
  }
  return sum;
}

const usual = { odd: 1, even: 2, weight: 1.5 };
usual.weight = 2.5;
%PrepareFunctionForOptimization(total);
for (let turn = 0; turn < 30; turn++) total(3, usual);
%OptimizeFunctionOnNextCall(total);
console.log(total(3, usual));
// Where the double's box was, there is a number that is no address.
console.log(total(3, { weight: 1, even: 2, odd: 1e9 }));
