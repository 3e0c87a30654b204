// Functions and regular expressions whose machine code is longer than a CPU's short branches reach.

const reference = (steps, turns, start) => {
  let sum = start;
  for (let turn = 0; turn < turns; turn++) {
    if (turn % 3 === 1) continue;
    for (let step = 0; step < steps; step++) sum = sum & 1 ? (sum * 3 + step) % 1000003 : sum / 2 + 1;
    if (turn % 3 === 2) sum += 5;
  }
  return sum;
};

// The first is small enough to be optimised, and the second takes megabytes of baseline code.
for (const steps of [700, 6000]) {
  const body = Array.from({ length: steps }, (_, step) => `sum = sum & 1 ? (sum * 3 + ${step}) % 1000003 : sum / 2 + 1;`);
  const huge = new Function(
    'turns',
    'sum',
    `for (let turn = 0; turn < turns; turn++) {
      try {
        switch (turn % 3) {
          case 1: continue;
          case 0: case 2: case 3: case 4: ${body.join('\n')}
        }
        if (turn % 3 === 2) throw 5;
      } catch (thrown) {
        sum += thrown;
      }
    }
    return sum;`,
  );
  for (const start of [7, 8, 9, 10, 0.5]) assertEqual(huge(9, start), reference(steps, 9, start));
}

const words = Array.from({ length: 12000 }, (_, index) => `w${index}x`);
const pattern = new RegExp(`^(?:${words.join('|')})+$`);
for (let turn = 0; turn < 20; turn++) {
  assertEqual([pattern.test('w11999xw0xw6000x'), pattern.test('w11999xw12000x')], [true, false]);
}
