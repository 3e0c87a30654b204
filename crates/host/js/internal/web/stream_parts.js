// What the web's readable and writable streams share.

const Queue = require('internal/queue');

const ignore = () => {};

/**
 * A promise whose rejection is no failure if nothing waits for it.
 * @type {() => PromiseWithResolvers<unknown>}
 */
exports.quietPromise = () => {
  const parts = Promise.withResolvers();
  parts.promise.catch(ignore);
  return parts;
};

/** @type {(reason: string) => TypeError} */
exports.invalidState = (reason) =>
  require('internal/errors').coded(TypeError, 'ERR_INVALID_STATE', `Invalid state: ${reason}`);

/** Chunks, and how far their sizes are from the strategy's mark. */
exports.Chunks = class Chunks {
  #entries = new Queue();
  #sizeOf;

  /** @type {(strategy: { highWaterMark?: number, size?: Function } | undefined, defaultMark: number) => Chunks} */
  constructor(strategy, defaultMark) {
    this.room = Number(strategy?.highWaterMark ?? defaultMark);
    if (!(this.room >= 0))
      throw new RangeError(`The highWaterMark of a stream can't be ${this.room}`);
    this.#sizeOf = strategy?.size ?? (() => 1);
  }

  get length() {
    return this.#entries.length;
  }

  /** @type {(chunk: unknown) => () => void} Gives a function that returns its room. */
  reserve(chunk) {
    const size = Number(this.#sizeOf(chunk));
    this.room -= size;
    return () => (this.room += size);
  }

  /** @type {(chunk: unknown) => void} */
  push(chunk) {
    this.#entries.push([chunk, this.reserve(chunk)]);
  }

  shift() {
    const [chunk, release] = this.#entries.shift();
    release();
    return chunk;
  }
};

exports.ignore = ignore;
