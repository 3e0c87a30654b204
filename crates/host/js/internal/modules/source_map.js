// A source map of version 3, as `module.SourceMap`.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** The signed numbers of a segment. Each digit has five bits, and a sixth that says "more". */
function numbersOf(segment) {
  const numbers = [];
  let value = 0;
  let scale = 1;
  for (const character of segment) {
    const digit = DIGITS.indexOf(character);
    value += (digit & 31) * scale;
    scale *= 32;
    if (digit & 32) continue;
    numbers.push(value % 2 ? (1 - value) / 2 : value / 2);
    value = 0;
    scale = 1;
  }
  return numbers;
}

function addEntries(entries, map, firstLine = 0, firstColumn = 0) {
  for (const { map: inner, offset } of map.sections ?? []) {
    addEntries(entries, inner, offset.line, offset.column);
  }
  let [source, originalLine, originalColumn, name] = [0, 0, 0, 0];
  (map.mappings ?? '').split(';').forEach((line, index) => {
    let generatedColumn = index === 0 ? firstColumn : 0;
    for (const steps of line.split(',').filter(Boolean).map(numbersOf)) {
      generatedColumn += steps[0];
      const entry = { generatedLine: firstLine + index, generatedColumn };
      entries.push(
        steps.length < 4
          ? entry
          : Object.assign(entry, {
              originalSource: map.sources[(source += steps[1])],
              originalLine: (originalLine += steps[2]),
              originalColumn: (originalColumn += steps[3]),
              name: steps.length > 4 ? map.names?.[(name += steps[4])] : undefined,
            }),
      );
    }
  });
}

const order = (entry, line, column) => entry.generatedLine - line || entry.generatedColumn - column;

module.exports = class SourceMap {
  #payload;
  #entries = [];

  /** @param {object} payload */
  constructor(payload) {
    this.#payload = require('internal/validate').object(payload, 'payload');
    addEntries(this.#entries, payload);
    this.#entries.sort((left, right) => order(left, right.generatedLine, right.generatedColumn));
  }

  get payload() {
    return JSON.parse(JSON.stringify(this.#payload));
  }

  /**
   * The last entry at or before a place that counts from 0.
   * @type {(line: number, column: number) => object}
   */
  findEntry(line, column) {
    let [low, high] = [0, this.#entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (order(this.#entries[middle], line, column) <= 0) low = middle + 1;
      else high = middle;
    }
    return { ...this.#entries[low - 1] };
  }

  /**
   * Where a place that counts from 1 came from.
   * @type {(line: number, column: number) => object}
   */
  findOrigin(line, column) {
    const entry = this.findEntry(line - 1, column - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + line - entry.generatedLine,
      columnNumber: entry.originalColumn + column - entry.generatedColumn,
    };
  }
};
