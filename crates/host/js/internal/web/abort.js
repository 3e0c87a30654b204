const { Event, EventTarget, defineHandler } = require('internal/web/events');
const defineInterface = require('internal/web/interface');

const KEY = Symbol('only a controller makes a signal');
const exception = (message, name) => new (require('internal/web/exception'))(message, name);

let abort;

class AbortSignal extends EventTarget {
  #isAborted = false;
  #reason;
  /** The signals of `any` that follow this one. */
  #followers = [];

  /** @param {symbol} key */
  constructor(key) {
    if (key !== KEY)
      throw require('internal/errors').coded(
        TypeError,
        'ERR_ILLEGAL_CONSTRUCTOR',
        'Illegal constructor',
      );
    super();
  }

  static {
    abort = (first, reason = exception('This operation was aborted', 'AbortError')) => {
      const signals = [first];
      const aborted = [];
      for (const signal of signals) {
        if (signal.#isAborted) continue;
        [signal.#isAborted, signal.#reason] = [true, reason];
        aborted.push(signal);
        signal.#followers.splice(0).forEach((follower) => signals.push(follower));
      }
      for (const signal of aborted) signal.dispatchEvent(new Event('abort'));
      return first;
    };
  }

  /** @type {(reason?: unknown) => AbortSignal} */
  static abort(reason) {
    return abort(new AbortSignal(KEY), reason);
  }

  /** @type {(milliseconds: number) => AbortSignal} */
  static timeout(milliseconds) {
    const signal = new AbortSignal(KEY);
    const expire = () =>
      abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError'));
    require('timers')
      .setTimeout(
        expire,
        require('internal/validate').integer(milliseconds, 'delay', 0, 2 ** 32 - 1),
      )
      .unref();
    return signal;
  }

  /** @type {(sources: Iterable<AbortSignal>) => AbortSignal} */
  static any(sources) {
    const all = [...sources];
    const first = all.find((source) => source.#isAborted);
    if (first) return AbortSignal.abort(first.#reason);
    const signal = new AbortSignal(KEY);
    for (const source of all) source.#followers.push(signal);
    return signal;
  }

  get aborted() {
    return this.#isAborted;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }
}

class AbortController {
  #signal = new AbortSignal(KEY);

  get signal() {
    return this.#signal;
  }

  /** @type {(reason?: unknown) => void} */
  abort(reason = undefined) {
    abort(this.#signal, reason);
  }
}

defineHandler(AbortSignal, 'abort');
exports.AbortSignal = defineInterface(AbortSignal, ['aborted']);
exports.AbortController = defineInterface(AbortController, ['signal']);
