// A call fills in the arguments that its callee lacks, which may take more stack than is left.
const wide = new Function(Array.from({ length: 9000 }, (_, index) => `p${index}`).join(), 'return 1');
const others = [() => 1, (a) => a, (a, b) => b, function () {}];
const callAny = (callee) => callee();
const callWide = () => wide();
function forward() {
  return this.callee.apply(null, arguments);
}

for (let turn = 0; turn < 40000; turn++) {
  callAny(others[turn & 3]);
  forward.call({ callee: others[turn & 3] }, turn);
  if (turn % 64 === 0) callWide();
}

for (const task of [() => callAny(wide), callWide, () => forward.call({ callee: wide })]) {
  let result;
  const descend = () => {
    try {
      descend();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      result = task();
    }
  };
  descend();
  if (result !== 1) throw new Error('it never ran');
}
