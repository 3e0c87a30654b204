// When a constructor's objects lose their spare fields, one's migration may deprecate the shape
// that another has just moved to. That one must shrink too, or the heap has a gap in it.
function Pair(x) {
  this.x = x;
}
const pairs = [new Pair(1), new Pair(1), new Pair(1)];
pairs[0].y = 1;
pairs[1].y = 0.5;
pairs[2].x = 0.5;
for (let count = 0; count < 20; count++) new Pair(1);
for (const pair of pairs) pair.z = 2;
$262.gc();
assertEqual(pairs.map(Object.values), [[1, 1, 2], [1, 0.5, 2], [0.5, 2]]);
