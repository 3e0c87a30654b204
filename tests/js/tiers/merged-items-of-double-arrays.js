// Where an array of doubles is not allocated, its items may merge as integers, and with holes.

function merged(isFirst, turns, count) {
  const items = [0.5, , 2.5];
  const whole = [1.5, , 3];
  items[0] = count;
  if (isFirst) {
    items[1] = count;
    items[0] = count + 1;
  }
  whole[0] = count;
  for (let turn = 0; turn < turns; turn++) {
    whole[0] = turn;
    if (turn === 2) whole[1] = turn;
  }
  const found = [items[0], items[1], 1 in items, whole[0], whole[1], 1 in whole];
  return [...found, Object.keys(items).length, Object.keys(whole).length];
}

for (let round = 0; round < 4000; round++) {
  assertEqual(merged(true, 3, round), [round + 1, round, true, 2, 2, true, 3, 3]);
  assertEqual(merged(false, 1, round), [round, undefined, false, 0, undefined, false, 2, 2]);
}

function chosen(round, count) {
  const items = [round, 1, 2];
  if (round & 1) items[1] = count | 0;
  else items[1] = count + 1;
  if (round < 2) items[7] = 0.5;
  return items[1];
}
for (let round = 0; round < 4000; round++) assertEqual(chosen(round, 9), 10 - (round & 1));
