// A length of 2³¹ or more fits in no signed 32-bit integer. Its pages are never touched, so this is cheap.

function probe(bytes, index) {
  bytes[index] = 7;
  return [bytes.length, bytes[index], index in bytes].join();
}
const small = new Uint8Array(8);
const huge = new Uint8Array(2 ** 31 + 8);
%PrepareFunctionForOptimization(probe);
for (const index of [5, 2 ** 31 + 6, -(2 ** 31) + 1]) {
  for (let turn = 0; turn < 20; turn++) probe(small, turn);
  %OptimizeFunctionOnNextCall(probe);
  console.log(probe(small, index), probe(huge, index));
}
