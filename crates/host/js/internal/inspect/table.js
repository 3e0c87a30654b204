// `console.table`.

const { inspect } = require('internal/inspect/inspect');
const { widthOf } = require('internal/inspect/text');
const types = require('util/types');

function draw(columns) {
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((most, cell) => Math.max(most, widthOf(cell)), widthOf(heading)),
  );
  const rule = (left, middle, right) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (cells) => {
    const padded = cells.map((cell, index) => cell + ' '.repeat(widths[index] - widthOf(cell)));
    return `│ ${padded.join(' │ ')} │`;
  };
  return [
    rule('┌', '┬', '┐'),
    row(columns.map(([heading]) => heading)),
    rule('├', '┼', '┤'),
    ...columns[0][1].map((_, index) => row(columns.map(([, cells]) => cells[index] ?? ''))),
    rule('└', '┴', '┘'),
  ].join('\n');
}

/** @type {(data: object, properties: string[] | undefined, options: object) => string} */
module.exports = function table(data, properties, options) {
  const show = (value) => {
    const isWide =
      value !== null &&
      typeof value === 'object' &&
      !Array.isArray(value) &&
      Object.keys(value).length > 2;
    const limits = { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity };
    return inspect(value, { ...limits, ...options });
  };
  if (types.isMap(data) || types.isSet(data)) {
    return draw([
      ['(iteration index)', Array.from(data, (_, index) => show(index))],
      ...(types.isMap(data) ? [['Key', Array.from(data.keys(), show)]] : []),
      ['Values', Array.from(data.values(), show)],
    ]);
  }
  const indices = Object.keys(data);
  const columns = Object.create(null);
  const primitives = [];
  indices.forEach((index, row) => {
    const item = data[index];
    const isObject = Object(item) === item;
    if (!isObject && !properties) primitives[row] = show(item);
    for (const key of properties ?? (isObject ? Object.keys(item) : [])) {
      (columns[key] ??= [])[row] = isObject && Object.hasOwn(item, key) ? show(item[key]) : '';
    }
  });
  const values = primitives.length > 0 ? [['Values', primitives]] : [];
  return draw([['(index)', indices], ...Object.entries(columns), ...values]);
};
