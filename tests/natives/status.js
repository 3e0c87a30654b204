// The bits of %GetOptimizationStatus, as a function is steered through the tiers.
function bits(f) {
  const status = %GetOptimizationStatus(f);
  return Array.from({ length: 24 }, (_, bit) => bit).filter((bit) => (status >> bit) & 1).join();
}
%NeverOptimizeFunction(bits);

function f() {
  print('  running', bits(f));
}
print('never called', bits(f));
%PrepareFunctionForOptimization(f);
f();
f();
print('interpreted', bits(f));
%CompileBaseline(f);
print('baseline', bits(f));
%OptimizeMaglevOnNextCall(f);
print('marked for mid', bits(f));
f();
print('mid', bits(f));
%OptimizeFunctionOnNextCall(f);
print('marked for top', bits(f));
f();
print('top', bits(f));
%DeoptimizeFunction(f);
print('deoptimised', %ActiveTierIsTurbofan(f));

function loop() {
  let reached = false;
  for (let i = 0; i < 10; i++) {
    if (i === 3) %OptimizeOsr();
    reached = %CurrentFrameIsTurbofan() || reached;
  }
  return reached;
}
%PrepareFunctionForOptimization(loop);
print('entered by OSR', loop());
