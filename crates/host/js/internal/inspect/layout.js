// Puts the entries of an object on one line, in columns, or one to a line.

const { stripControlSequences, widthOf } = require('internal/inspect/text');

const SEPARATOR_WIDTH = ', '.length;
/** How much taller than wide a character is taken to be, so that columns form a square. */
const CHARACTER_ASPECT = 2.5;
const MOST_COLUMNS = 15;

/** Joins the short entries of a long list into rows. */
function inColumns(state, entries, list) {
  const count = entries.length - (state.maxArrayLength < entries.length ? 1 : 0);
  const widths = entries.slice(0, count).map(widthOf);
  const total = widths.reduce((sum, width) => sum + width + SEPARATOR_WIDTH, 0);
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  const cell = widest + SEPARATOR_WIDTH;
  const fitsThree = cell * 3 + state.indentation < state.breakLength;
  if (!fitsThree || (total / cell <= 5 && widest > 6)) return entries;

  const unevenness = Math.sqrt(cell - total / entries.length);
  const typicalCell = Math.max(cell - 3 - unevenness, 1);
  const columns = Math.min(
    Math.round(Math.sqrt(CHARACTER_ASPECT * typicalCell * count) / typicalCell),
    Math.floor((state.breakLength - state.indentation) / cell),
    state.compact * 4,
    MOST_COLUMNS,
  );
  if (columns <= 1) return entries;

  const columnWidths = Array.from({ length: columns }, () => 0);
  widths.forEach((width, index) => {
    columnWidths[index % columns] = Math.max(columnWidths[index % columns], width);
  });
  const isNumeric = entries.every((_, index) => ['number', 'bigint'].includes(typeof list[index]));
  const rows = [];
  for (let start = 0; start < count; start += columns) {
    const cells = entries.slice(start, Math.min(start + columns, count));
    const padded = cells.map((entry, column) => {
      const padding = ' '.repeat(columnWidths[column] - widths[start + column]);
      const isLast = column === cells.length - 1;
      if (isNumeric) return padding + entry + (isLast ? '' : ', ');
      return isLast ? entry : `${entry}, ${padding}`;
    });
    rows.push(padded.join(''));
  }
  return rows.concat(entries.slice(count));
}

function fitsOneLine(state, entries, taken, base) {
  let width = taken + entries.length;
  if (width + entries.length > state.breakLength) return false;
  for (const entry of entries)
    width += (state.colors ? stripControlSequences(entry) : entry).length;
  return width <= state.breakLength && !base.includes('\n');
}

/** The style of `compact: true`, which keeps the first entry beside the bracket. */
function layOutTightly(state, entries, { base, open, close }) {
  const lead = base ? ` ${base}` : '';
  if (fitsOneLine(state, entries, 0, base)) return `${open}${lead} ${entries.join(', ')} ${close}`;
  const newLine = `\n${' '.repeat(state.indentation)}  `;
  const gap = base === '' && open.length === 1 ? ' ' : lead + newLine;
  return `${open}${gap}${entries.join(`,${newLine}`)} ${close}`;
}

/**
 * @param {object} state
 * @param {string[]} entries
 * @param {{ base: string, open: string, close: string, list?: ArrayLike<unknown> }} form
 * @param {number} levelsInside How deeply the last entry that is an object nests.
 * @returns {string}
 */
module.exports = function layOut(state, entries, form, levelsInside) {
  if (state.compact === true) return layOutTightly(state, entries, form);
  const { base, open, close, list } = form;
  const start = base ? `${base} ${open}` : open;
  let lines = entries;
  if (state.compact >= 1) {
    if (list !== undefined && entries.length > 6) lines = inColumns(state, entries, list);
    const taken = entries.length + state.indentation + open.length + base.length + 10;
    const isShort =
      levelsInside < state.compact &&
      lines.length === entries.length &&
      fitsOneLine(state, lines, taken, base);
    if (isShort && !lines.some((line) => line.includes('\n'))) {
      return `${start} ${lines.join(', ')} ${close}`;
    }
  }
  const newLine = `\n${' '.repeat(state.indentation)}`;
  return `${start}${newLine}  ${lines.join(`,${newLine}  `)}${newLine}${close}`;
};
