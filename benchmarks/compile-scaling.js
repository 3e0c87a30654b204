// Optimises the same kind of function at two sizes, for `cargo xtask bench compile-time`, which
// reads the times from the trace. Run with --allow-natives-syntax --trace-opt.

/** @param {number} index */
const step = (index) => `
  if (point.x + ${index} < limit) total = (total + point.y * ${index + 2}) | 0;
  else total ^= values[${index % 8}];
  for (let i = 0; i < count; i++) total = (total + values[i]) | 0;
  visit(total);`;

const visit = (total) => total;
%NeverOptimizeFunction(visit);

for (const [name, steps] of [['small', 40], ['large', 400]]) {
  for (let round = 0; round < 5; round++) {
    const body = Array.from({ length: steps }, (_, index) => step(index)).join('');
    const subject = eval(`(function ${name}(point, values, limit, count, visit) {
      let total = ${round};${body}
      return total;
    })`);
    const run = (limit) => subject({ x: 1, y: 2 }, new Int32Array(8), limit, 3, visit);
    %PrepareFunctionForOptimization(subject);
    [0, 1000, 0, 1000].forEach(run);
    %OptimizeMaglevOnNextCall(subject);
    run(0);
    %OptimizeFunctionOnNextCall(subject);
    run(0);
  }
}
