// The REPL: reads input until it is complete, runs it, and shows the result.

const { inspect } = require('internal/inspect/inspect');
const Queue = require('internal/queue');
const Interface = require('internal/readline/interface');
const { evaluate } = require('internal/repl/evaluate');
const process = require('process');

const HISTORY_SIZE = 1000;
const HELP = `.break      Give up the unfinished input, as Ctrl+C does
.exit       Leave, as Ctrl+D does
.help       Print this text
.load FILE  Run a file in this session
.save FILE  Write the input of this session to a file
_ is the last result, and _error the last exception. Tab completes a name.`;

class Session {
  #lines = new Queue();
  #unfinished = [];
  #accepted = [];
  /** The promise of input that awaits. Further lines wait for it. */
  #awaited;
  #wasInterrupted = false;
  #last = {};

  constructor() {
    const terminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
    const history = terminal ? require('internal/repl/history') : undefined;
    this.colors = terminal && process.stdout.hasColors();
    this.reader = new Interface({
      input: process.stdin,
      output: process.stdout,
      terminal,
      completer: require('internal/repl/complete'),
      history: history?.lines,
      historySize: HISTORY_SIZE,
    });
    if (history) this.reader.on('history', history.save);
    this.reader.on('line', (line) => {
      this.#wasInterrupted = false;
      this.#lines.push(line);
      this.#advance();
    });
    this.reader.on('SIGINT', () => this.#interrupt());
    this.reader.on('close', () => terminal && process.exit(void this.#print('')));
    process.on('uncaughtException', (error) => {
      this.#report(error);
      this.prompt();
    });
    for (const name of ['_', '_error']) {
      const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true });
      Object.defineProperty(globalThis, name, {
        get: () => this.#last[name],
        set,
        configurable: true,
      });
    }
  }

  prompt() {
    this.reader.setPrompt(this.#unfinished.length > 0 ? '| ' : '> ');
    if (!this.reader.closed) this.reader.prompt();
  }

  #print(text) {
    process.stdout.write(`${text}\n`);
  }

  #show([value]) {
    this.#last._ = value;
    this.#print(inspect(value, { colors: this.colors, showProxy: true }));
  }

  #report(error) {
    this.#last._error = error;
    // The frames from the input's own top level outwards are the REPL's.
    const text = inspect(error, { colors: this.colors }).replace(
      /(?:\n {4}at (?:async )?REPL\d+:.*)?(?:\n.{4,9}at .*node:.*?(?= \{$|$))+/gm,
      '',
    );
    this.#print(`Uncaught ${Error.isError(error) ? text.replace(/^\[(.*)\]$/s, '$1') : text}`);
  }

  #interrupt() {
    const isIdle = this.reader.line === '' && this.#unfinished.length === 0 && !this.#awaited;
    if (isIdle && this.#wasInterrupted) return this.reader.close();
    this.reader.clearLine();
    if (isIdle) this.#print('(To exit, press Ctrl+C again or Ctrl+D or type .exit)');
    [this.#wasInterrupted, this.#unfinished, this.#awaited] = [isIdle, [], undefined];
    this.prompt();
  }

  #advance() {
    while (!this.#awaited && this.#lines.length > 0) {
      // Out of raw mode, Ctrl+C can end input that never returns.
      if (this.reader.terminal) process.stdin.setRawMode(false);
      try {
        this.#take(this.#lines.shift());
      } catch (error) {
        this.#report(error);
      }
      if (this.reader.terminal) process.stdin.setRawMode(true);
      if (!this.#awaited) this.prompt();
    }
  }

  #take(line) {
    const [, command, file] = /^\s*\.(break|exit|help|load|save)(?:\s+(.*?))?\s*$/.exec(line) ?? [];
    if (command === 'break') this.#unfinished = [];
    else if (command === 'exit') process.exit();
    else if (command === 'help') this.#print(HELP);
    else if (command === 'load') this.#run(require('internal/modules/source').read(file ?? ''));
    else if (command === 'save')
      require('fs').writeFileSync(file ?? '', this.#accepted.map((input) => `${input}\n`).join(''));
    else if (line.trim() !== '' || this.#unfinished.length > 0)
      this.#run([...this.#unfinished.splice(0), line].join('\n'));
  }

  #run(input) {
    const outcome = evaluate(input);
    if (outcome === undefined) return void this.#unfinished.push(input);
    this.#accepted.push(input);
    if (Array.isArray(outcome)) return this.#show(outcome);
    const finish = (tell) => (result) => {
      if (this.#awaited !== outcome) return;
      this.#awaited = undefined;
      tell.call(this, result);
      this.prompt();
      this.#advance();
    };
    this.#awaited = outcome;
    outcome.then(finish(this.#show), finish(this.#report));
  }
}

/** @type {() => void} */
module.exports = function startSession() {
  process.stdout.write(
    `Welcome to Upshift ${process.versions.upshift}.\nType ".help" for more information.\n`,
  );
  new Session().prompt();
};
