// Moving an old object off its deprecated shape can widen a field that the running code relies on.

for (const optimize of [(f) => %OptimizeMaglevOnNextCall(f), (f) => %OptimizeFunctionOnNextCall(f)]) {
  const Pair = new Function('first', 'last', 'this.first = first; this.last = last');
  const Triple = new Function('left', 'last', 'this.left = left; this.middle = 0; this.last = last');
  for (let turn = 0; turn < 20; turn++) new Pair(1, new Triple(1, 2).last);
  const old = new Pair(1, 'text');
  // The new branch of shapes starts with a `last` that takes only Smis.
  const recent = new Pair(1.5, 2);
  const triple = new Triple(1, 2);

  const next = new Function('object', 'return object.last + 1');
  %PrepareFunctionForOptimization(next);
  for (let turn = 0; turn < 30; turn++) next(turn & 1 ? recent : triple);
  // A site that has seen a deprecated shape migrates its receivers.
  new Triple(1.5, 2);
  optimize(next);
  console.log(next(recent), next(old));
}
