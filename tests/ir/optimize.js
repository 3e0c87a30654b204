// Each optimises `test` on the feedback of `run`, and checks that the result stays the same.

function optimizeWith(mark, test, run) {
  %PrepareFunctionForOptimization(test);
  run();
  run();
  const expected = JSON.stringify(run());
  mark();
  if (JSON.stringify(run()) !== expected) throw new Error(`the result is no longer ${expected}`);
  if (!%ActiveTierIsMaglev(test) && !%ActiveTierIsTurbofan(test)) throw new Error('it deoptimised');
}

const mid = (test, run) => optimizeWith(() => %OptimizeMaglevOnNextCall(test), test, run);
const top = (test, run) => optimizeWith(() => %OptimizeFunctionOnNextCall(test), test, run);
