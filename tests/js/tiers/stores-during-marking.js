// Shapes, names and constants are never young, but the marker must still hear where they go.
// Each is made while marking is under way, and soon only an old object holds it.

const holders = Array.from({ length: 40 }, () => ({}));
const tables = holders.map(() => Object.create(null));
const lists = holders.map(() => Object.setPrototypeOf([1, 2], { __proto__: Array.prototype }));
const boxes = holders.map(() => ({ held: null }));
// They grow old meanwhile, where collections are forced.
for (let turn = 0; turn < 20000; turn++) [turn].slice();

for (let round = 0; round < 120; round++) {
  const at = round % holders.length;
  const store = new Function('holder', 'box', `holder.key${round} = ${round}; box.held = 'text${round}';`);
  for (let turn = 0; turn < 4; turn++) store({ ...holders[at] }, { held: null });
  store(holders[at], boxes[at]);
  tables[at]['name' + round] = round;
  tables[at][Symbol(round)] = round;
  if (round >= 80) delete tables[at]['name' + (round - 80)];
  lists[at][0] = round < 40 ? 0 : `item${round}`;
  for (let turn = 0; turn < 400; turn++) [turn].slice();
}

holders.forEach((holder, at) => {
  assertEqual(Object.keys(holder).join(), `key${at},key${at + 40},key${at + 80}`);
  assertEqual(Reflect.ownKeys(tables[at]).map(String).join(),
    `name${at + 40},name${at + 80},Symbol(${at}),Symbol(${at + 40}),Symbol(${at + 80})`);
  assertEqual(lists[at].join(), `item${at + 80},2`);
  assertEqual(boxes[at].held, `text${at + 80}`);
});
