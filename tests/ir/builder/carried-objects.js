// An object that each turn replaces is never allocated.
const step = (state) => ({ left: state.left >> 1, bits: state.bits ^ state.left });
function test(n) {
  let state = { left: n, bits: 0 };
  while (state.left !== 0) state = step(state);
  return state.bits;
}
mid(test, () => test(100));
