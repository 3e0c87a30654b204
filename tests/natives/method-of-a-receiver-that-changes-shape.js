// A method is chosen when it is loaded, even if the arguments then give its receiver another
// shape that the same site knows.

class Before {
  name() { return 'before'; }
}
class After {
  name() { return 'after'; }
}
Before.prototype.size = 1;
After.prototype.size = 2;

let isChanging = false;
function change(object) {
  if (isChanging) Object.setPrototypeOf(object, After.prototype);
}
%NeverOptimizeFunction(change);
const callName = (object) => object.name(change(object), object.size);

const changed = Object.setPrototypeOf(new Before(), After.prototype);
for (const optimize of [(f) => %OptimizeMaglevOnNextCall(f), (f) => %OptimizeFunctionOnNextCall(f)]) {
  isChanging = false;
  %PrepareFunctionForOptimization(callName);
  for (let turn = 0; turn < 30; turn++) callName(turn & 1 ? new Before() : changed);
  optimize(callName);
  callName(changed);
  isChanging = true;
  console.log(callName(new Before()));
}
