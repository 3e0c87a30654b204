// Reads lines from a stream. On a terminal it also echoes and edits them.

const EventEmitter = require('events');
const { coded } = require('internal/errors');
const { StringDecoder } = require('string_decoder');

const LINE_ENDING = /\r\n?|[\n\u2028\u2029]/;

module.exports = class Interface extends EventEmitter {
  line = '';
  cursor = 0;
  historyIndex = -1;
  #prompt;
  #editor;
  #listeners = [];
  #decoder = new StringDecoder();
  #partial = '';
  #followsReturn = false;
  /** The callback of the open question, and the prompt from before it. */
  #question;

  /** @type {(input: object, output?: object, completer?: Function, terminal?: boolean) => Interface} */
  constructor(input, output, completer, terminal) {
    super();
    const options = input?.input ? input : { input, output, completer, terminal };
    const {
      prompt = '> ',
      history = [],
      historySize = 30,
      removeHistoryDuplicates = false,
      crlfDelay = 100,
    } = options;
    Object.assign(this, {
      input: options.input,
      output: options.output,
      completer: options.completer,
    });
    Object.assign(this, { history, historySize, removeHistoryDuplicates, crlfDelay });
    this.terminal = Boolean(options.terminal ?? this.output?.isTTY);
    this.#prompt = prompt;
    this.#listen(this.input, 'error', (error) => this.emit('error', error));
    this.#listen(this.input, 'end', () => this.#finish());
    if (this.terminal) this.#startEditing();
    else this.#listen(this.input, 'data', (chunk) => this.#receive(chunk));
    if (options.signal) EventEmitter.addAbortListener(options.signal, () => this.close());
    this.input.resume();
  }

  #listen(source, name, listener) {
    source.on(name, listener);
    this.#listeners.push(() => source.removeListener(name, listener));
  }

  #startEditing() {
    this.#editor = new (require('internal/readline/editor'))(this, (line) => this.#submit(line));
    require('internal/readline/keys')(this.input);
    this.#listen(this.input, 'keypress', (text, key) => this._ttyWrite(text, key));
    if (this.output?.on) this.#listen(this.output, 'resize', () => this.#editor.redraw());
    this.input.setRawMode?.(true);
  }

  #receive(chunk) {
    const text = this.#decoder.write(chunk);
    // The two characters of one line ending may come in different chunks.
    const lines = text.slice(Number(this.#followsReturn && text[0] === '\n')).split(LINE_ENDING);
    this.#followsReturn = text.endsWith('\r');
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop();
    for (const line of lines) this.#submit(line);
  }

  #submit(line) {
    const answer = this.#endQuestion();
    if (answer) answer(line);
    else this.emit('line', line);
  }

  #endQuestion() {
    const [answer, prompt = this.#prompt] = this.#question ?? [];
    [this.#question, this.#prompt] = [undefined, prompt];
    return answer;
  }

  #finish() {
    const rest = this.terminal ? this.line : this.#partial + this.#decoder.end();
    if (rest) this.emit('line', rest);
    this.close();
  }

  #checkOpen() {
    if (this.closed) throw coded(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
  }

  get columns() {
    return this.output?.columns || Infinity;
  }

  /** @type {(prompt: string) => void} */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  getPrompt() {
    return this.#prompt;
  }

  /** @type {(keepsCursor?: boolean) => void} */
  prompt(keepsCursor) {
    this.#checkOpen();
    this.resume();
    if (!this.terminal) return this._writeToOutput(this.#prompt);
    if (!keepsCursor) this.cursor = 0;
    this.#editor.redraw();
  }

  /** @type {(query: string, options: { signal?: AbortSignal } | Function, callback?: (answer: string) => void) => void} */
  question(query, options, callback = options) {
    this.#checkOpen();
    if (options?.signal?.aborted || typeof callback !== 'function') return;
    const abort = () => this.#question?.[0] === callback && this.#endQuestion() && this.clearLine();
    options?.signal?.addEventListener('abort', abort, { once: true });
    if (!this.#question) [this.#question, this.#prompt] = [[callback, this.#prompt], query];
    this.prompt();
  }

  /** @type {(data: string | Uint8Array | null, key?: object) => void} */
  write(data, key) {
    this.#checkOpen();
    this.resume();
    if (this.terminal) this._ttyWrite(data == null ? undefined : `${data}`, key);
    else if (data != null) this.#receive(data);
  }

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume() {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.#listeners.forEach((stop) => stop());
    this.emit('close');
  }

  clearLine() {
    this.#editor?.leaveLine();
  }

  getCursorPos() {
    return (
      this.#editor?.placeAfter(this.cursor) ?? { cols: this.#prompt.length + this.cursor, rows: 0 }
    );
  }

  // Programs replace these two, to hide a password or to take keys for themselves.
  _writeToOutput(text) {
    this.output?.write(text);
  }

  _ttyWrite(text, key) {
    this.#editor.press(text, key);
  }

  [Symbol.asyncIterator]() {
    if (this.closed) return (async function* () {})();
    return EventEmitter.on(this, 'line', {
      close: ['close'],
      firstValueOnly: true,
      highWaterMark: 1024,
    });
  }

  [Symbol.dispose]() {
    this.close();
  }
};
