// `AssertionError`, and the messages that it makes when it is given none.

const { inspect } = require('internal/inspect/inspect');

const HEADINGS = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};
const LONGEST_SHORT_FORM = 12;
/** Beyond this many pairs of lines, the part that differs is shown whole. */
const MOST_CELLS = 4_000_000;
const CONTEXT_LINES = 5;

const isObject = (value) => Object(value) === value;
const show = (value) =>
  inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Infinity,
    sorted: true,
    getters: true,
  });
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 3)}...` : text);

/** Marks each line with `+`, `-` or a space, by the longest common subsequence. */
function compareLines(actual, expected, isSame) {
  const width = expected.length + 1;
  const isSmall = actual.length * width <= MOST_CELLS;
  const common = new Uint32Array(isSmall ? (actual.length + 1) * width : 0);
  for (let row = isSmall ? actual.length - 1 : -1; row >= 0; row--) {
    for (let column = expected.length - 1; column >= 0; column--) {
      const cell = row * width + column;
      common[cell] = isSame(actual[row], expected[column])
        ? common[cell + width + 1] + 1
        : Math.max(common[cell + width], common[cell + 1]);
    }
  }
  const lines = [];
  for (let [row, column] = [0, 0]; row < actual.length || column < expected.length;) {
    const cell = row * width + column;
    if (row < actual.length && column < expected.length && isSame(actual[row], expected[column])) {
      lines.push(`  ${actual[row].endsWith(',') ? actual[row] : expected[column]}`);
      [row, column] = [row + 1, column + 1];
    } else if (
      row < actual.length &&
      (column === expected.length || !(common[cell + width] < common[cell + 1]))
    ) {
      lines.push(`+ ${actual[row++]}`);
    } else {
      lines.push(`- ${expected[column++]}`);
    }
  }
  return lines;
}

function difference(actual, expected, operator, custom) {
  const [left, right] = [show(actual), show(expected)];
  const areObjects = operator === 'strictEqual' && isObject(actual) && isObject(expected);
  const heading =
    custom ??
    (areObjects ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  if (!(left + right).includes('\n') && !(isObject(actual) && isObject(expected))) {
    const quotes = 2 * [actual, expected].filter((value) => typeof value === 'string').length;
    const isShort =
      left.length + right.length - quotes <= LONGEST_SHORT_FORM &&
      !(actual === 0 && expected === 0);
    if (isShort) return `${heading}\n\n${left} !== ${right}\n`;
    const first = left.split('').findIndex((character, index) => character !== right[index]);
    const caret =
      quotes === 4 && first > 2 && left.length + right.length <= 80
        ? `\n${' '.repeat(first + 2)}^`
        : '';
    return `${heading}\n+ actual - expected\n\n+ ${left}\n- ${right}${caret}\n`;
  }
  if (left === right)
    return `${custom ?? 'Values have same structure but are not reference-equal:'}\n\n${left}\n`;
  const isSame = (one, other) =>
    one === other || (isObject(actual) && (`${one},` === other || one === `${other},`));
  const text = `${compareLines(left.split('\n'), right.split('\n'), isSame).join('\n')}\n`;
  const longRun = new RegExp(
    `^((?:  .*\\n){${CONTEXT_LINES}})(?:  .*\\n){2,}(  .*\\n)(?=[+-])`,
    'gm',
  );
  const cut = text.replace(longRun, '$1...\n$2');
  return `${heading}\n+ actual - expected\n${cut === text ? '' : '... Skipped lines\n'}\n${cut}`;
}

function messageFor({ actual, expected, operator, message }) {
  const hasDifference = ['deepStrictEqual', 'partialDeepStrictEqual', 'strictEqual'].includes(
    operator,
  );
  if (hasDifference)
    return difference(actual, expected, operator, message == null ? undefined : `${message}`);
  if (message != null) return `${message}`;
  const [left, right] = [show(actual), show(expected)];
  if (operator in HEADINGS) {
    const isSameObject = operator === 'notStrictEqual' && isObject(actual);
    const heading = isSameObject
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : HEADINGS[operator];
    return left.includes('\n')
      ? `${heading}\n\n${left}\n`
      : `${heading}${left.length > 5 ? '\n\n' : ' '}${left}`;
  }
  const [shownLeft, shownRight] = [shortened(left, 1024), shortened(right, 1024)];
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${shownLeft}\n\nshould loosely deep-equal\n\n${shownRight}`;
  }
  if (operator !== 'notDeepEqual') return `${shownLeft} ${operator} ${shownRight}`;
  return left === right
    ? `Expected "actual" not to be loosely deep-equal to:\n\n${shownLeft}`
    : `Expected values not to be loosely deep-equal:\n\n${shownLeft}\n\nshould not loosely deep-equal\n\n${shownRight}`;
}

module.exports = class AssertionError extends Error {
  /** @param {{ message?: string, actual?: unknown, expected?: unknown, operator?: string, stackStartFn?: Function }} options */
  constructor(options) {
    super(messageFor(require('internal/validate').object(options, 'options')));
    const { message, actual, expected, operator, stackStartFn } = options;
    Object.defineProperty(this, 'name', {
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    Object.assign(this, {
      generatedMessage: !message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff: 'simple',
    });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack;
    this.name = 'AssertionError';
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
};
