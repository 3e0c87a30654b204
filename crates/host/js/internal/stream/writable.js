const { nextTick } = require('internal/loop/ticks');
const {
  SideState,
  Stream,
  bufferFrom,
  construct,
  exposeState,
  fail,
  inherit,
  lifecycle,
  streamError,
} = require('internal/stream/base');

const ignore = () => {};

class WritableState extends SideState {
  /** The writes that wait their turn, from `next` on. */
  buffered = [];
  next = 0;
  corked = 0;
  writing = false;
  needDrain = false;
  ending = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  /** Callbacks that are owed, which `finish` waits for. */
  pendingcb = 0;
  isFlushing = false;
  onFinish = [];

  /** @type {(options?: object, isDuplex?: boolean) => WritableState} */
  constructor(options, isDuplex) {
    super(options, isDuplex ? 'writable' : undefined);
    this.decodeStrings = options?.decodeStrings !== false;
  }

  getBuffer() {
    return this.buffered.slice(this.next);
  }

  sizeOf(chunk) {
    return this.objectMode ? 1 : chunk.length;
  }

  start(stream) {
    flush(stream, this);
    finishIfDone(stream, this, false);
  }

  /** Tells the writes that will never happen why not. */
  abandon() {
    if (this.writing) return;
    const reason = (name) => this.errored ?? streamError('ERR_STREAM_DESTROYED', name);
    const waiting = this.getBuffer();
    [this.buffered, this.next] = [[], 0];
    for (const { chunk, callback } of waiting) {
      this.length -= this.sizeOf(chunk);
      callback(reason('write'));
    }
    for (const callback of this.onFinish.splice(0)) callback(reason('end'));
  }

  abandonLater() {
    if (this.buffered.length + this.onFinish.length > 0) nextTick(() => this.abandon());
  }
}

/** `send` calls `_write` or `_writev` with the function that it is given. */
function perform(stream, state, size, callback, send) {
  let isDone = false;
  state.writing = state.sync = true;
  send((error) => {
    if (isDone) return fail(stream, streamError('ERR_MULTIPLE_CALLBACK'));
    isDone = true;
    const wasSync = state.sync;
    state.writing = false;
    state.length -= size;
    if (error) {
      state.errored ||= error;
      if (stream._readableState) stream._readableState.errored ||= error;
    } else {
      flush(stream, state);
    }
    const isAwaited =
      error || callback !== ignore || state.needDrain || state.ending || state.destroyed;
    if (!wasSync) afterWrite(stream, state, callback, error);
    else if (isAwaited) nextTick(afterWrite, stream, state, callback, error);
    else state.pendingcb--;
  });
  state.sync = false;
}

function afterWrite(stream, state, callback, error) {
  if (!error && state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  state.pendingcb--;
  callback(error ?? state.errored);
  if (error || state.destroyed) state.abandon();
  if (error) fail(stream, error);
  else finishIfDone(stream, state, true);
}

function flush(stream, state) {
  if (state.isFlushing || state.next === state.buffered.length) return;
  state.isFlushing = true;
  const mayWrite = () =>
    !state.writing && !state.corked && !state.destroyed && !state.errored && state.constructed;
  while (state.next < state.buffered.length && mayWrite()) {
    if (stream._writev && state.buffered.length - state.next > 1) {
      const entries = state.getBuffer();
      state.next = state.buffered.length;
      state.pendingcb -= entries.length - 1;
      const size = entries.reduce((sum, { chunk }) => sum + state.sizeOf(chunk), 0);
      const tellAll = (error) => entries.forEach(({ callback }) => callback(error));
      perform(stream, state, size, tellAll, (done) => stream._writev(entries, done));
    } else {
      const { chunk, encoding, callback } = state.buffered[state.next++];
      perform(stream, state, state.sizeOf(chunk), callback, (done) =>
        stream._write(chunk, encoding, done),
      );
    }
  }
  if (2 * state.next >= state.buffered.length)
    [state.buffered, state.next] = [state.getBuffer(), 0];
  state.isFlushing = false;
}

const isDrained = (state) =>
  state.ending &&
  state.constructed &&
  state.length === 0 &&
  !state.writing &&
  state.next === state.buffered.length &&
  !state.finished &&
  !state.destroyed &&
  !state.errored;

function finish(stream, state) {
  state.pendingcb--;
  if (!isDrained(state)) return;
  state.finished = true;
  for (const callback of state.onFinish.splice(0)) callback(null);
  stream.emit('finish');
  const other = stream._readableState;
  if (
    state.autoDestroy &&
    (!other || (other.autoDestroy && (other.endEmitted || other.readable === false)))
  )
    stream.destroy();
}

function callFinal(stream, state) {
  let isDone = false;
  const done = (error) => {
    if (isDone) return fail(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    isDone = true;
    if (error) {
      for (const callback of state.onFinish.splice(0)) callback(error);
      fail(stream, error, state.sync);
    } else if (isDrained(state)) {
      state.prefinished = true;
      stream.emit('prefinish');
      nextTick(finish, stream, state);
    }
  };
  state.pendingcb++;
  state.sync = true;
  try {
    stream._final(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

function finishIfDone(stream, state, mayEmitNow) {
  if (!isDrained(state)) return;
  if (!state.finalCalled) {
    state.finalCalled = true;
    if (typeof stream._final === 'function') return callFinal(stream, state);
    state.prefinished = true;
    stream.emit('prefinish');
  }
  if (state.pendingcb > 0) return;
  state.pendingcb++;
  if (mayEmitNow) finish(stream, state);
  else nextTick(finish, stream, state);
}

/** Gives whether there is room for more, or an error. */
function accept(stream, given, givenEncoding, callback) {
  const state = stream._writableState;
  if (given === null) throw streamError('ERR_STREAM_NULL_VALUES');
  let [chunk, encoding] = [given, givenEncoding || state.defaultEncoding];
  if (!state.objectMode && (typeof chunk !== 'string' || state.decodeStrings)) {
    chunk =
      typeof chunk === 'string'
        ? require('buffer').Buffer.from(chunk, encoding)
        : bufferFrom(chunk);
    encoding = 'buffer';
  }
  if (state.ending || state.destroyed) {
    const error = state.ending
      ? streamError('ERR_STREAM_WRITE_AFTER_END')
      : streamError('ERR_STREAM_DESTROYED', 'write');
    nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }
  state.pendingcb++;
  state.length += state.sizeOf(chunk);
  const hasRoom = () => state.length < state.highWaterMark || state.length === 0;
  if (state.writing || state.corked || state.errored || !state.constructed)
    state.buffered.push({ chunk, encoding, callback });
  else
    perform(stream, state, state.sizeOf(chunk), callback, (done) =>
      stream._write(chunk, encoding, done),
    );
  if (!hasRoom()) state.needDrain = true;
  return hasRoom() && !state.errored && !state.destroyed;
}

/**
 * @constructor
 * @param {object} [options]
 */
function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = new WritableState(options, Boolean(this._readableState));
  construct(this, options, ['write', 'writev', 'final']);
}

inherit(Writable, Stream, lifecycle);
inherit(Writable, Stream, {
  /** @type {(chunk: unknown, encoding?: string | Function, callback?: Function) => boolean} */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return accept(this, chunk, undefined, encoding) === true;
    return (
      accept(this, chunk, encoding, typeof callback === 'function' ? callback : ignore) === true
    );
  },

  /** @type {(chunk?: unknown, encoding?: string | Function, callback?: Function) => object} */
  end(...values) {
    const state = this._writableState;
    const index = values.findIndex((value) => typeof value === 'function');
    const [callback] = index < 0 ? [] : values.splice(index);
    const outcome = values[0] == null ? true : accept(this, values[0], values[1], ignore);
    let error = typeof outcome === 'boolean' ? undefined : outcome;
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }
    if (!error && !state.ending && !state.errored && !state.destroyed) {
      state.ending = true;
      finishIfDone(this, state, false);
      state.ended = true;
    } else if (callback && state.finished) {
      error ??= streamError('ERR_STREAM_ALREADY_FINISHED', 'end');
    } else if (callback && state.destroyed) {
      error ??= streamError('ERR_STREAM_DESTROYED', 'end');
    }
    if (callback && (error || state.errored)) nextTick(callback, error ?? state.errored);
    else if (callback) state.onFinish.push(callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    if (this._writableState.corked > 0) this._writableState.corked--;
    flush(this, this._writableState);
  },

  /** @type {(encoding: string) => object} */
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = require('internal/buffer/encodings').named(encoding).name;
    return this;
  },

  pipe() {
    fail(this, streamError('ERR_STREAM_CANNOT_PIPE'));
  },

  _write(chunk, encoding, done) {
    if (!this._writev) throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_write()');
    this._writev([{ chunk, encoding }], done);
  },

  _writev: null,

  _undestroy() {
    this._writableState = new WritableState(this._writableState);
  },
});

exposeState(Writable, '_writableState', {
  writable: (state) =>
    state.writable !== false && !state.destroyed && !state.errored && !state.ending,
  writableAborted: (state) =>
    state.writable !== false && Boolean(state.destroyed || state.errored) && !state.finished,
  writableBuffer: (state) => state.getBuffer(),
  writableCorked: (state) => state.corked,
  writableEnded: (state) => state.ending,
  writableFinished: (state) => state.finished,
  writableHighWaterMark: (state) => state.highWaterMark,
  writableLength: (state) => state.length,
  writableNeedDrain: (state) => state.needDrain && !state.destroyed && !state.ending,
  writableObjectMode: (state) => state.objectMode,
});

// A duplex stream inherits from `Readable`, and is writable too.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    return (
      Function.prototype[Symbol.hasInstance].call(this, object) ||
      (this === Writable && object?._writableState instanceof WritableState)
    );
  },
});

module.exports = Object.assign(Writable, {
  WritableState,

  /** @type {(stream: WritableStream, options?: object) => Writable} */
  fromWeb(stream, options) {
    const writer = stream.getWriter();
    const tell = (promise, done, error) =>
      promise.then(
        () => nextTick(done, error),
        (failure) => nextTick(done, failure),
      );
    return new Writable({
      ...options,
      write: (chunk, _, done) => tell(writer.write(chunk), done),
      final: (done) => tell(writer.close(), done),
      destroy: (error, done) => tell(writer.abort(error), done, error),
    });
  },

  /** @type {(stream: Writable) => WritableStream} */
  toWeb(stream) {
    const { promisify } = require('util');
    return new (require('stream/web').WritableStream)({
      start: (controller) => stream.on('error', (error) => controller.error(error)),
      write: (chunk) => promisify(stream.write).call(stream, chunk),
      close: () => promisify(stream.end).call(stream),
      abort: (reason) => stream.destroy(reason),
    });
  },
});
