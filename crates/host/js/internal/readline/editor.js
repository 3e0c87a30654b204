// Edits a line on a terminal. The text and the cursor are the interface's `line` and `cursor`, which
// programs read and set.

const { widthOf } = require('internal/inspect/text');
const { clearScreenDown, cursorTo, moveCursor } = require('internal/readline/cursor');

const lengthBefore = (text, pattern) => pattern.exec(text)?.[0].length ?? 0;

/** Where each motion leads, from the text on the two sides of the cursor. */
const MOTIONS = {
  left: (before) => -lengthBefore(before.slice(-2), /.$/su),
  right: (_, after) => lengthBefore(after, /^./su),
  wordLeft: (before) => -lengthBefore([...before].reverse().join(''), /^\s*(?:\w+|[^\w\s]+)?/),
  wordRight: (_, after) => lengthBefore(after, /^(?:\w+|[^\w\s]+)?\s*/),
  start: (before) => -before.length,
  end: (_, after) => after.length,
};

const MOVING_KEYS = {
  left: 'left',
  'ctrl-b': 'left',
  right: 'right',
  'ctrl-f': 'right',
  home: 'start',
  'ctrl-a': 'start',
  end: 'end',
  'ctrl-e': 'end',
  'ctrl-left': 'wordLeft',
  'meta-b': 'wordLeft',
  'ctrl-right': 'wordRight',
  'meta-f': 'wordRight',
};
const DELETING_KEYS = {
  backspace: 'left',
  'ctrl-h': 'left',
  delete: 'right',
  'ctrl-d': 'right',
  'ctrl-u': 'start',
  'ctrl-k': 'end',
  'ctrl-w': 'wordLeft',
  'meta-backspace': 'wordLeft',
  'meta-d': 'wordRight',
  'ctrl-delete': 'wordRight',
};
const HISTORY_KEYS = { up: 1, 'ctrl-p': 1, down: -1, 'ctrl-n': -1 };

function commonStart(words) {
  return words.reduce((common, word) => {
    let length = 0;
    while (length < common.length && common[length] === word[length]) length++;
    return common.slice(0, length);
  });
}

module.exports = class Editor {
  #owner;
  #submit;
  /** The cursor's row below the prompt's first, as last drawn. */
  #row = 0;
  #lastKey;
  #cut = '';
  /** What was typed before going back in the history, which the entries must start with. */
  #draft = '';

  /** @type {(owner: object, submit: (line: string) => void) => Editor} */
  constructor(owner, submit) {
    this.#owner = owner;
    this.#submit = submit;
  }

  /** @type {(length: number) => { cols: number, rows: number }} */
  placeAfter(length) {
    const { columns, line } = this.#owner;
    const widths = (this.#owner.getPrompt() + line.slice(0, length)).split('\n').map(widthOf);
    const last = widths.pop();
    const above = widths.reduce((sum, width) => sum + (Math.ceil(width / columns) || 1), 0);
    return { cols: last % columns, rows: above + Math.floor(last / columns) };
  }

  redraw() {
    const { output, line, cursor } = this.#owner;
    const [end, place] = [this.placeAfter(line.length), this.placeAfter(cursor)];
    moveCursor(output, 0, -this.#row);
    cursorTo(output, 0);
    clearScreenDown(output);
    this.#owner._writeToOutput(this.#owner.getPrompt() + line);
    // A terminal starts the next row only when it gets a character for that.
    if (end.cols === 0 && end.rows > 0) this.#owner._writeToOutput(' ');
    cursorTo(output, place.cols);
    moveCursor(output, 0, place.rows - end.rows);
    this.#row = place.rows;
  }

  /** Moves below the line, and starts an empty one. */
  leaveLine() {
    moveCursor(this.#owner.output, 0, this.placeAfter(this.#owner.line.length).rows - this.#row);
    this.#owner._writeToOutput('\r\n');
    Object.assign(this.#owner, { line: '', cursor: 0, historyIndex: -1 });
    this.#row = 0;
  }

  #replace(start, end, text) {
    const owner = this.#owner;
    const isTyping = start === owner.line.length && text !== '';
    owner.line = owner.line.slice(0, start) + text + owner.line.slice(end);
    owner.cursor = start + text.length;
    if (isTyping && this.placeAfter(owner.cursor).rows === this.#row) owner._writeToOutput(text);
    else this.redraw();
  }

  #insert(text) {
    this.#replace(this.#owner.cursor, this.#owner.cursor, text);
  }

  #reach(motion) {
    const { line, cursor } = this.#owner;
    return cursor + MOTIONS[motion](line.slice(0, cursor), line.slice(cursor));
  }

  #delete(motion) {
    const [start, end] = [this.#owner.cursor, this.#reach(motion)].sort(
      (left, right) => left - right,
    );
    if (motion !== 'left' && motion !== 'right') this.#cut = this.#owner.line.slice(start, end);
    this.#replace(start, end, '');
  }

  #recall(step) {
    const { history, historyIndex, line } = this.#owner;
    if (historyIndex < 0) this.#draft = line;
    let index = historyIndex + step;
    while (index >= 0 && index < history.length && !history[index].startsWith(this.#draft))
      index += step;
    if (index >= history.length || index < -1) return;
    Object.assign(this.#owner, { historyIndex: index, line: history[index] ?? this.#draft });
    this.#owner.cursor = this.#owner.line.length;
    this.redraw();
  }

  #enter() {
    const owner = this.#owner;
    const { line, history } = owner;
    this.leaveLine();
    if (line.trim() !== '' && owner.historySize > 0) {
      if (owner.removeHistoryDuplicates && history.includes(line))
        history.splice(history.indexOf(line), 1);
      if (history[0] !== line) history.unshift(line);
      history.length = Math.min(history.length, owner.historySize);
      owner.emit('history', history);
    }
    this.#submit(line);
  }

  /** Adds what all the candidates share, and lists them at the second press. */
  #complete(isRepeated) {
    const owner = this.#owner;
    const apply = (error, [candidates, stem] = [[]]) => {
      const words = error ? [] : candidates.filter(Boolean);
      if (words.length === 0) return;
      const common = commonStart(words);
      if (common.length > stem.length)
        return this.#replace(owner.cursor - stem.length, owner.cursor, common);
      if (!isRepeated) return;
      const { line, cursor } = owner;
      const width = words.reduce((most, word) => Math.max(most, widthOf(word)), 0) + 2;
      const perRow = Math.max(Math.floor(Math.min(owner.columns, 240) / width), 1);
      this.leaveLine();
      const cells = words.map((word, index) =>
        (index + 1) % perRow && index + 1 < words.length ? word.padEnd(width) : `${word}\r\n`,
      );
      owner._writeToOutput(cells.join(''));
      Object.assign(owner, { line, cursor });
      this.redraw();
    };
    const text = owner.line.slice(0, owner.cursor);
    if (owner.completer.length === 2) return void owner.completer(text, apply);
    const result = owner.completer(text);
    if (typeof result?.then === 'function') result.then((value) => apply(null, value), apply);
    else apply(null, result);
  }

  #control(name, previous) {
    const owner = this.#owner;
    if (name === 'ctrl-c') return owner.emit('SIGINT') || owner.close();
    if (name === 'ctrl-d' && owner.line === '') return owner.close();
    if (name === 'return' || name === 'enter')
      return (name === 'enter' && previous === 'return') || this.#enter();
    if (name === 'tab' && owner.completer) return this.#complete(previous === 'tab');
    if (name === 'ctrl-y') return this.#insert(this.#cut);
    if (name in DELETING_KEYS) return this.#delete(DELETING_KEYS[name]);
    if (name in HISTORY_KEYS) return this.#recall(HISTORY_KEYS[name]);
    if (name in MOVING_KEYS) owner.cursor = this.#reach(MOVING_KEYS[name]);
    else if (name === 'ctrl-l') owner._writeToOutput('\x1b[H\x1b[2J');
    else return name === 'tab' && this.#insert('\t');
    this.redraw();
  }

  /** @type {(text?: string, key?: { name?: string, ctrl?: boolean, meta?: boolean }) => void} */
  press(text, key = {}) {
    const name = `${key.ctrl ? 'ctrl-' : ''}${key.meta && !key.ctrl ? 'meta-' : ''}${key.name}`;
    const previous = this.#lastKey;
    this.#lastKey = name;
    const isText =
      text && !key.ctrl && !key.meta && !['return', 'enter', 'tab', 'backspace'].includes(key.name);
    if (!isText) return void this.#control(name, previous);
    text.split(/\r\n?|\n/).forEach((piece, index) => {
      if (index > 0) this.#enter();
      if (piece) this.#insert(piece);
    });
  }
};
