// `ReadableStream`. A stream of bytes is read like any other: there are no readers that bring a buffer.

const Queue = require('internal/queue');
const defineInterface = require('internal/web/interface');
const { Chunks, ignore, invalidState, quietPromise } = require('internal/web/stream_parts');

/** The state of one stream, which its controller and its reader share. */
class Source {
  status = 'readable';
  closed = quietPromise();
  isLocked = false;
  #requests = new Queue();
  #isClosing = false;
  #isPulling = true;
  #wantsPull = true;

  /** @type {(underlying: object, strategy?: object) => Source} */
  constructor(underlying, strategy) {
    const self = this;
    this.underlying = underlying;
    this.chunks = new Chunks(strategy, underlying.type === 'bytes' ? 0 : 1);
    this.controller = {
      get desiredSize() {
        return { readable: self.chunks.room, closed: 0, errored: null }[self.status];
      },
      byobRequest: null,
      enqueue: (chunk) => this.#enqueue(chunk),
      close: () => this.#close(),
      error: (reason) => this.#fail(reason),
    };
    this.#afterPull(Promise.resolve(underlying.start?.(this.controller)));
  }

  #afterPull(promise) {
    promise.then(
      () => {
        this.#isPulling = false;
        if (this.#wantsPull) this.#pull();
      },
      (reason) => this.#fail(reason),
    );
  }

  #pull() {
    const isWanted =
      this.status === 'readable' &&
      !this.#isClosing &&
      (this.#requests.length > 0 || this.chunks.room > 0);
    this.#wantsPull = isWanted && this.#isPulling;
    if (!isWanted || this.#isPulling) return;
    this.#isPulling = true;
    this.#afterPull(Promise.try(() => this.underlying.pull?.(this.controller)));
  }

  #checkOpen() {
    if (this.#isClosing || this.status !== 'readable')
      throw invalidState('Controller is already closed');
  }

  #enqueue(chunk) {
    this.#checkOpen();
    if (this.#requests.length > 0) this.#requests.shift().resolve({ done: false, value: chunk });
    else this.chunks.push(chunk);
    this.#pull();
  }

  #close() {
    this.#checkOpen();
    this.#isClosing = true;
    if (this.chunks.length === 0) this.#finish();
  }

  #finish() {
    this.status = 'closed';
    this.closed.resolve();
    while (this.#requests.length > 0)
      this.#requests.shift().resolve({ done: true, value: undefined });
  }

  #fail(reason) {
    if (this.status !== 'readable') return;
    this.status = 'errored';
    this.closed.reject(reason);
    this.refuseRequests(reason);
  }

  refuseRequests(reason) {
    while (this.#requests.length > 0) this.#requests.shift().reject(reason);
  }

  read() {
    if (this.status !== 'readable')
      return this.closed.promise.then(() => ({ done: true, value: undefined }));
    const request = Promise.withResolvers();
    if (this.chunks.length > 0) request.resolve({ done: false, value: this.chunks.shift() });
    else this.#requests.push(request);
    if (this.#isClosing && this.chunks.length === 0) this.#finish();
    else this.#pull();
    return request.promise;
  }

  async cancel(reason) {
    if (this.status !== 'readable') return this.closed.promise;
    this.#finish();
    await this.underlying.cancel?.(reason);
  }
}

const sources = new WeakMap();

class ReadableStreamDefaultReader {
  #source;

  /** @param {ReadableStream} stream */
  constructor(stream) {
    if (stream.locked) throw invalidState('ReadableStream is locked');
    this.#source = sources.get(stream);
    this.#source.isLocked = true;
  }

  #use(run) {
    return this.#source
      ? run(this.#source)
      : Promise.reject(invalidState('The reader is not attached to a stream'));
  }

  get closed() {
    return this.#use((source) => source.closed.promise);
  }

  read() {
    return this.#use((source) => source.read());
  }

  /** @type {(reason?: unknown) => Promise<void>} */
  cancel(reason) {
    return this.#use((source) => source.cancel(reason));
  }

  releaseLock() {
    if (!this.#source) return;
    this.#source.refuseRequests(invalidState('Releasing reader'));
    this.#source.isLocked = false;
    this.#source = undefined;
  }
}

class ReadableStream {
  /** @type {(underlying?: object, strategy?: object) => ReadableStream} */
  constructor(underlying = {}, strategy = undefined) {
    sources.set(this, new Source(underlying, strategy));
  }

  /** @type {(items: Iterable<unknown> | AsyncIterable<unknown>) => ReadableStream} */
  static from(items) {
    const iterator = (items[Symbol.asyncIterator] ?? items[Symbol.iterator]).call(items);
    async function pull(controller) {
      const { value, done } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(await value);
    }
    return new ReadableStream(
      { pull, cancel: (reason) => iterator.return?.(reason) },
      { highWaterMark: 0 },
    );
  }

  get locked() {
    return sources.get(this).isLocked;
  }

  /** @type {(reason?: unknown) => Promise<void>} */
  cancel(reason) {
    return this.locked
      ? Promise.reject(invalidState('ReadableStream is locked'))
      : sources.get(this).cancel(reason);
  }

  /** @type {(options?: { mode?: string }) => ReadableStreamDefaultReader} */
  getReader(options) {
    if (options?.mode !== undefined)
      throw require('internal/errors').unsupported(`readers of the mode '${options.mode}'`);
    return new ReadableStreamDefaultReader(this);
  }

  /** @type {(options?: { preventCancel?: boolean }) => AsyncIterator<unknown>} */
  values(options) {
    const reader = this.getReader();
    return (async function* () {
      try {
        for (let step = await reader.read(); !step.done; step = await reader.read())
          yield step.value;
      } finally {
        if (!options?.preventCancel) await reader.cancel();
        reader.releaseLock();
      }
    })();
  }

  /** @type {(pair: { readable: ReadableStream, writable: WritableStream }, options?: object) => ReadableStream} */
  pipeThrough({ readable, writable }, options) {
    this.pipeTo(writable, options).catch(ignore);
    return readable;
  }

  /** @type {(target: WritableStream, options?: object) => Promise<void>} */
  async pipeTo(target, { preventAbort, preventCancel, preventClose, signal } = {}) {
    const [reader, writer] = [this.getReader(), target.getWriter()];
    const stopped = quietPromise();
    writer.closed.catch(stopped.reject);
    if (signal) require('events').addAbortListener(signal, () => stopped.reject(signal.reason));
    const copy = async () => {
      let written;
      for (
        let step = await writer.ready.then(() => reader.read());
        !step.done;
        step = await reader.read()
      ) {
        (written = writer.write(step.value)).catch(ignore);
        await writer.ready;
      }
      await (preventClose ? written : writer.close());
    };
    try {
      await Promise.race([stopped.promise, copy()]);
    } catch (reason) {
      await Promise.allSettled([
        preventAbort || writer.abort(reason),
        preventCancel || reader.cancel(reason),
      ]);
      throw reason;
    } finally {
      reader.releaseLock();
      writer.releaseLock();
    }
  }

  tee() {
    const reader = this.getReader();
    const open = new Set();
    const reasons = [];
    let reading;
    const pull = () =>
      (reading ??= reader.read().then(
        ({ value, done }) => {
          reading = undefined;
          open.forEach((controller) => (done ? controller.close() : controller.enqueue(value)));
        },
        (reason) => open.forEach((controller) => controller.error(reason)),
      ));
    return [0, 1].map((index) => {
      let own;
      const cancel = (reason) => {
        reasons[index] = reason;
        open.delete(own);
        return open.size === 0 ? reader.cancel(reasons) : undefined;
      };
      return new ReadableStream({
        start: (controller) => open.add((own = controller)),
        pull,
        cancel,
      });
    });
  }
}

ReadableStream.prototype[Symbol.asyncIterator] = ReadableStream.prototype.values;
exports.ReadableStream = defineInterface(ReadableStream, ['locked']);
exports.ReadableStreamDefaultReader = defineInterface(ReadableStreamDefaultReader);
