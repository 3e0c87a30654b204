// A field that takes no Smis may hold the box of a small integer. A loop must not unbox it.

// A Double field that has been widened keeps its box.
const widened = { amount: 1.5 };
widened.amount = 1e9;
({ amount: 1.5 }).amount = 'none';

function Holder(held) {
  this.held = held;
}
new Holder('first').held = 'second';

function hold(first, turns, step) {
  const holder = new Holder(first);
  for (let outer = 0; outer < turns; outer++) {
    holder.held = step + outer;
    for (let inner = 0; inner < outer; inner++) step += 1;
  }
  return holder;
}
const holdsText = (holder) => typeof holder.held === 'string';

%PrepareFunctionForOptimization(hold);
%PrepareFunctionForOptimization(holdsText);
for (let turn = 0; turn < 30; turn++) holdsText(hold(0.5, 3, 0.5));
%OptimizeFunctionOnNextCall(hold);
%OptimizeFunctionOnNextCall(holdsText);
console.log(holdsText(hold(0.5, 3, 0.5)));
console.log(holdsText(hold(widened.amount, 0, 0.5)));
