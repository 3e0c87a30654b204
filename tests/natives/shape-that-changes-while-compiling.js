// Bringing the load's deprecated shape up to date gives the new object's shape a transition, after
// the optimiser has seen that it has none.

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

function link(y, isLinked) {
  const point = new Point(1, y);
  if (!isLinked) return true;
  point.next = point;
  return point.next === point;
}

%PrepareFunctionForOptimization(link);
for (let turn = 0; turn < 3; turn++) link(turn, turn > 0);
link(0.5, false);
%OptimizeFunctionOnNextCall(link);
link(1.5, false);
print(link(2.5, true));
