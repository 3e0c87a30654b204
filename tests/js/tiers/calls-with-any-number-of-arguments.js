// Every way of calling pads missing arguments and keeps surplus ones, at odd and even counts.

function collect(a, b, c, d, e) {
  'use strict';
  return [this, arguments.length, a, b, c, d, e];
}
const rest = (first, ...others) => [first, others];

for (let count = 0; count < 8; count++) {
  const values = Array.from({ length: count }, (_, index) => index + 1);
  const expected = (receiver) => [receiver, count, ...[0, 1, 2, 3, 4].map((index) => values[index])];
  const direct = Function('f', `return f(${values})`);
  const viaCall = Function('f', `return f.call(${[7, ...values]})`);
  const forward = function () {
    return collect.apply(7, arguments);
  };
  const bound = collect.bind(7, ...values.slice(0, 2));
  warm(() => {
    assertEqual(direct(collect), expected(undefined));
    assertEqual(direct(rest), [values[0], values.slice(1)]);
    assertEqual(viaCall(collect), expected(7));
    assertEqual(forward(...values), expected(7));
    assertEqual(bound(...values.slice(2)), expected(7));
  });
}

// `apply` reads holes and a deleted `length` as any other code would.
function withoutLength() {
  delete arguments.length;
  arguments.callee = 1;
  return collect.apply(7, arguments);
}
const holey = [1, 2, 3];
delete holey[1];
warm(() => {
  assertEqual(withoutLength(5)[1], 0);
  assertEqual(collect.apply(7, holey), [7, 3, 1, undefined, 3, undefined, undefined]);
});

// A handler that covers a function's first bytecode does not catch an overflow at its entry.
function deepest(seen) {
  try {
    return deepest(seen + 1);
  } catch (error) {
    return [error instanceof RangeError, seen > 100];
  }
}
assertEqual(deepest(0), [true, true]);
