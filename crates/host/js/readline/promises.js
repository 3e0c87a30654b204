const { abortedBy } = require('internal/errors');
const cursor = require('internal/readline/cursor');

class Interface extends require('internal/readline/interface') {
  /** @type {(query: string, options?: { signal?: AbortSignal }) => Promise<string>} */
  question(query, options = {}) {
    const { signal } = options;
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortedBy(signal);
      signal?.addEventListener('abort', () => reject(abortedBy(signal)), { once: true });
      super.question(query, options, resolve);
    });
  }
}

/** Collects movements of the cursor, and sends them together. */
class Readline {
  #stream;
  #commitsAtOnce;
  #pending = '';

  /** @type {(stream: object, options?: { autoCommit?: boolean }) => Readline} */
  constructor(stream, options) {
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit;
  }

  static {
    for (const [name, send] of Object.entries(cursor)) {
      this.prototype[name] = function (...values) {
        send(
          this.#commitsAtOnce ? this.#stream : { write: (text) => (this.#pending += text) },
          ...values,
        );
        return this;
      };
    }
  }

  commit() {
    const text = this.#pending;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, () => resolve()));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = {
  Interface,
  Readline,
  /** @type {(input: object, output?: object, completer?: Function, terminal?: boolean) => Interface} */
  createInterface: (input, output, completer, terminal) =>
    new Interface(input, output, completer, terminal),
};
