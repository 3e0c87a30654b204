const { AbortController } = require('internal/web/abort');
const defineInterface = require('internal/web/interface');
const { Chunks, ignore, invalidState, quietPromise } = require('internal/web/stream_parts');

/** The state of one stream, which its controller and its writer share. */
class Sink {
  status = 'writable';
  closed = quietPromise();
  ready = quietPromise();
  isLocked = false;
  #aborter = new AbortController();
  /** The end of a chain, in which each step starts when the one before has settled. */
  #last;

  /** @type {(underlying: object, strategy?: object) => Sink} */
  constructor(underlying, strategy) {
    this.underlying = underlying;
    this.chunks = new Chunks(strategy, 1);
    this.controller = { signal: this.#aborter.signal, error: (reason) => this.#fail(reason) };
    if (this.chunks.room > 0) this.ready.resolve();
    this.#last = Promise.resolve(underlying.start?.(this.controller)).catch(this.controller.error);
  }

  #fail(reason) {
    if (this.status === 'errored' || this.status === 'closed') return;
    this.status = 'errored';
    this.closed.reject(reason);
    this.ready.reject(reason);
    this.ready = this.closed;
  }

  #queue(step) {
    const result = this.#last.then(() =>
      this.status === 'errored' ? this.closed.promise : step(),
    );
    this.#last = result.catch(this.controller.error);
    return result.then(ignore);
  }

  #checkOpen() {
    if (this.status === 'closing' || this.status === 'closed')
      throw invalidState('WritableStream is closed');
  }

  async write(chunk) {
    this.#checkOpen();
    const hadRoom = this.chunks.room > 0;
    const release = this.chunks.reserve(chunk);
    if (hadRoom && this.chunks.room <= 0 && this.status === 'writable') this.ready = quietPromise();
    await this.#queue(() => this.underlying.write?.(chunk, this.controller));
    if (release() > 0) this.ready.resolve();
  }

  async close() {
    this.#checkOpen();
    if (this.status === 'writable') this.status = 'closing';
    this.ready.resolve();
    await this.#queue(() => this.underlying.close?.());
    this.status = 'closed';
    this.closed.resolve();
  }

  async abort(reason) {
    if (this.status === 'errored' || this.status === 'closed') return;
    this.#aborter.abort(reason);
    this.#fail(reason);
    await this.#last;
    await this.underlying.abort?.(reason);
  }
}

const sinks = new WeakMap();

class WritableStreamDefaultWriter {
  #sink;

  /** @param {WritableStream} stream */
  constructor(stream) {
    if (stream.locked) throw invalidState('WritableStream is locked');
    this.#sink = sinks.get(stream);
    this.#sink.isLocked = true;
  }

  #use(run) {
    return this.#sink
      ? run(this.#sink)
      : Promise.reject(invalidState('Writer is not bound to a WritableStream'));
  }

  get closed() {
    return this.#use((sink) => sink.closed.promise);
  }

  get ready() {
    return this.#use((sink) => sink.ready.promise);
  }

  get desiredSize() {
    const { status, chunks } = this.#sink;
    return status === 'errored' ? null : Number(status !== 'closed') * chunks.room;
  }

  /** @type {(chunk: unknown) => Promise<void>} */
  write(chunk) {
    return this.#use((sink) => sink.write(chunk));
  }

  close() {
    return this.#use((sink) => sink.close());
  }

  /** @type {(reason?: unknown) => Promise<void>} */
  abort(reason) {
    return this.#use((sink) => sink.abort(reason));
  }

  releaseLock() {
    if (this.#sink) this.#sink.isLocked = false;
    this.#sink = undefined;
  }
}

class WritableStream {
  /** @type {(underlying?: object, strategy?: object) => WritableStream} */
  constructor(underlying = {}, strategy = undefined) {
    sinks.set(this, new Sink(underlying, strategy));
  }

  get locked() {
    return sinks.get(this).isLocked;
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }

  close() {
    return this.locked
      ? Promise.reject(invalidState('WritableStream is locked'))
      : sinks.get(this).close();
  }

  /** @type {(reason?: unknown) => Promise<void>} */
  abort(reason) {
    return this.locked
      ? Promise.reject(invalidState('WritableStream is locked'))
      : sinks.get(this).abort(reason);
  }
}

exports.WritableStream = defineInterface(WritableStream, ['locked']);
exports.WritableStreamDefaultWriter = defineInterface(WritableStreamDefaultWriter);
