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

const buffers = () => require('internal/buffer/class');

class ReadableState extends SideState {
  buffer = [];
  pipes = [];
  /** Null until something has chosen to flow or to pause. */
  flowing = null;
  isPaused = false;
  /** Whether `_read` has been called and has yet to push. */
  reading = false;
  readingMore = false;
  needReadable = false;
  emittedReadable = false;
  readableListening = false;
  resumeScheduled = false;
  dataEmitted = false;
  endEmitted = false;
  decoder = null;
  encoding = null;

  /** @type {(options?: object, isDuplex?: boolean) => ReadableState} */
  constructor(options, isDuplex) {
    super(options, isDuplex ? 'readable' : undefined);
    if (options?.encoding) this.decodeAs(options.encoding);
  }

  decodeAs(encoding) {
    this.decoder = new (require('string_decoder').StringDecoder)(encoding);
    this.encoding = this.decoder.encoding;
  }

  start(stream) {
    if (this.needReadable) readAhead(stream, this);
  }

  /** How much a read of this size would give now. */
  available(size) {
    if (size <= 0 || (this.length === 0 && this.ended)) return 0;
    if (this.objectMode) return Math.min(1, this.length);
    if (size === undefined)
      return this.length > 0 && (this.flowing || !this.decoder)
        ? this.buffer[0].length
        : this.length;
    return size <= this.length ? size : Number(this.ended) * this.length;
  }

  take(size) {
    this.length -= size;
    if (this.objectMode) return this.buffer.shift();
    const pieces = [];
    for (let wanted = size; wanted > 0; wanted -= pieces.at(-1).length) {
      const [first] = this.buffer;
      pieces.push(first.length <= wanted ? this.buffer.shift() : first.slice(0, wanted));
      if (first.length > wanted) this.buffer[0] = first.slice(wanted);
    }
    if (pieces.length === 1) return pieces[0];
    return this.decoder ? pieces.join('') : buffers().Buffer.concat(pieces);
  }
}

function emitData(stream, state, chunk) {
  state.dataEmitted = true;
  stream.emit('data', chunk);
}

function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function emitReadable(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream, state);
}

function announce(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  nextTick(emitReadable, stream, state);
}

/** Fills the buffer up to its mark, for as long as `_read` answers at once. */
function readAhead(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  nextTick(() => {
    let before = -1;
    const wantsMore = () =>
      state.length < state.highWaterMark || (state.flowing && state.length === 0);
    while (!state.ended && !state.reading && state.length !== before && wantsMore()) {
      before = state.length;
      stream.read(0);
    }
    state.readingMore = false;
  });
}

function receive(stream, state, chunk, goesFirst) {
  if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount('data') > 0) {
    emitData(stream, state, chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (goesFirst) state.buffer.unshift(chunk);
    else state.buffer.push(chunk);
    if (state.needReadable) announce(stream, state);
  }
}

function receiveEnd(stream, state) {
  state.reading = false;
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) return announce(stream, state);
  [state.needReadable, state.emittedReadable] = [false, true];
  emitReadable(stream, state);
}

/** A chunk in the form that the buffer holds. */
function convert(state, chunk, encoding, goesFirst) {
  if (state.objectMode)
    return state.decoder && !encoding && !goesFirst ? state.decoder.write(chunk) : chunk;
  if (chunk === undefined) return '';
  const from = encoding || state.defaultEncoding;
  if (typeof chunk === 'string' && from === state.encoding) return chunk;
  const bytes = typeof chunk === 'string' ? buffers().Buffer.from(chunk, from) : bufferFrom(chunk);
  if (!state.decoder) return bytes;
  return goesFirst ? bytes.toString(state.encoding) : state.decoder.write(bytes);
}

function add(stream, given, encoding, goesFirst) {
  const state = stream._readableState;
  if (given === null) {
    receiveEnd(stream, state);
    return false;
  }
  let chunk;
  try {
    chunk = convert(state, given, encoding, goesFirst);
  } catch (error) {
    fail(stream, error);
    return false;
  }
  const isEmpty = !state.objectMode && chunk.length === 0;
  if (!isEmpty && (goesFirst ? state.endEmitted : state.ended)) {
    fail(
      stream,
      streamError(goesFirst ? 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT' : 'ERR_STREAM_PUSH_AFTER_EOF'),
    );
  }
  if (state.destroyed || state.errored) return false;
  if (!goesFirst) state.reading = false;
  if (!isEmpty) receive(stream, state, chunk, goesFirst);
  readAhead(stream, state);
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

function emitEnd(stream, state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  const other = stream._writableState;
  if (stream.writable && stream.allowHalfOpen === false)
    nextTick(() => stream.writable && stream.end());
  else if (
    state.autoDestroy &&
    (!other || (other.autoDestroy && (other.finished || other.writable === false)))
  )
    stream.destroy();
}

function callRead(stream, state) {
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

function afterRemoval(stream, state) {
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && !state.isPaused) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

/**
 * @constructor
 * @param {object} [options]
 */
function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState = new ReadableState(options, false);
  construct(this, options, ['read']);
}

const methods = {
  /** @type {(chunk: unknown, encoding?: string) => boolean} */
  push(chunk, encoding) {
    return add(this, chunk, encoding, false);
  },

  /** @type {(chunk: unknown, encoding?: string) => boolean} */
  unshift(chunk, encoding) {
    return add(this, chunk, encoding, true);
  },

  /** @type {(size?: number) => unknown} */
  read(requested) {
    const state = this._readableState;
    const size =
      requested == null || Number.isNaN(parseInt(requested)) ? undefined : parseInt(requested);
    if (size > state.highWaterMark) state.highWaterMark = 2 ** Math.ceil(Math.log2(size));
    if (size !== 0) state.emittedReadable = false;
    const isFull = state.length >= state.highWaterMark && state.length > 0;
    if (state.ended && state.length === 0) {
      if (!state.endEmitted) nextTick(emitEnd, this, state);
      return null;
    }
    if (size === 0 && state.needReadable && (isFull || state.ended)) {
      announce(this, state);
      return null;
    }
    const wantsMore =
      state.needReadable ||
      state.length === 0 ||
      state.length - state.available(size) < state.highWaterMark;
    if (
      wantsMore &&
      !state.ended &&
      !state.reading &&
      !state.destroyed &&
      !state.errored &&
      state.constructed
    )
      callRead(this, state);
    const count = state.available(size);
    const chunk = count > 0 ? state.take(count) : null;
    if (chunk === null) state.needReadable = state.length <= state.highWaterMark;
    if (state.length === 0 && !state.ended) state.needReadable = true;
    if (state.length === 0 && state.ended && size !== count) nextTick(emitEnd, this, state);
    if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
    return chunk;
  },

  _read() {
    throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_read()');
  },

  /** @type {(encoding: string) => object} */
  setEncoding(encoding) {
    const state = this._readableState;
    state.decodeAs(encoding);
    const text = state.buffer.map((chunk) => state.decoder.write(chunk)).join('');
    state.buffer = text ? [text] : [];
    state.length = state.objectMode ? state.buffer.length : text.length;
    return this;
  },

  /** @type {(name: string | symbol, listener: Function) => object} */
  on(name, listener) {
    const state = this._readableState;
    Stream.prototype.on.call(this, name, listener);
    if (name === 'data') {
      state.readableListening = this.listenerCount('readable') > 0;
      if (state.flowing !== false) this.resume();
    } else if (name === 'readable' && !state.endEmitted && !state.readableListening) {
      Object.assign(state, {
        readableListening: true,
        needReadable: true,
        flowing: false,
        emittedReadable: false,
      });
      if (state.length > 0) announce(this, state);
      else if (!state.reading) nextTick(() => this.read(0));
    }
    return this;
  },

  /** @type {(name: string | symbol, listener: Function) => object} */
  removeListener(name, listener) {
    Stream.prototype.removeListener.call(this, name, listener);
    if (name === 'readable') nextTick(afterRemoval, this, this._readableState);
    return this;
  },

  /** @type {(name?: string | symbol) => object} */
  removeAllListeners(...names) {
    Stream.prototype.removeAllListeners.apply(this, names);
    if (names[0] === 'readable' || names[0] === undefined)
      nextTick(afterRemoval, this, this._readableState);
    return this;
  },

  resume() {
    const state = this._readableState;
    state.isPaused = false;
    if (state.flowing) return this;
    state.flowing = !state.readableListening;
    if (state.resumeScheduled) return this;
    state.resumeScheduled = true;
    nextTick(() => {
      if (!state.reading) this.read(0);
      state.resumeScheduled = false;
      this.emit('resume');
      flow(this, state);
      if (state.flowing && !state.reading) this.read(0);
    });
    return this;
  },

  pause() {
    const state = this._readableState;
    const wasFlowing = state.flowing !== false;
    [state.flowing, state.isPaused] = [false, true];
    if (wasFlowing) this.emit('pause');
    return this;
  },

  isPaused() {
    return this._readableState.isPaused || this._readableState.flowing === false;
  },

  /** @type {<T>(target: T, options?: { end?: boolean }) => T} */
  pipe(target, options) {
    return require('internal/stream/pipe').pipe(this, target, options);
  },

  /** @type {(target?: object) => object} */
  unpipe(target) {
    return require('internal/stream/pipe').unpipe(this, target);
  },

  /** @type {(old: object) => object} */
  wrap(old) {
    old.on('data', (chunk) => this.push(chunk) || old.pause?.());
    old.on('end', () => this.push(null));
    old.on('error', (error) => fail(this, error));
    this._read = () => old.resume?.();
    return this;
  },

  /** @type {(options?: { destroyOnReturn?: boolean }) => AsyncGenerator<unknown>} */
  iterator(options) {
    return require('internal/stream/iteration').iterate(this, options);
  },

  [Symbol.asyncIterator]() {
    return require('internal/stream/iteration').iterate(this);
  },

  /** @type {(next: unknown) => object} */
  compose(next) {
    return require('internal/stream/compose').compose(this, next);
  },
};

inherit(Readable, Stream, lifecycle);
inherit(Readable, Stream, { ...methods, addListener: methods.on, off: methods.removeListener });

for (const name of [
  'drop',
  'every',
  'filter',
  'find',
  'flatMap',
  'forEach',
  'map',
  'reduce',
  'some',
  'take',
  'toArray',
]) {
  function operate(...values) {
    const result = require('internal/stream/operators')[name](this, ...values);
    return result instanceof Promise ? result : Readable.from(result);
  }
  Object.defineProperty(Readable.prototype, name, {
    value: operate,
    writable: true,
    configurable: true,
  });
}

exposeState(Readable, '_readableState', {
  readable: (state) =>
    state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted,
  readableAborted: (state) =>
    state.readable !== false && Boolean(state.destroyed || state.errored) && !state.endEmitted,
  readableBuffer: (state) => state.buffer,
  readableDidRead: (state) => state.dataEmitted,
  readableEncoding: (state) => state.encoding,
  readableEnded: (state) => state.endEmitted,
  readableFlowing: (state) => state.flowing,
  readableHighWaterMark: (state) => state.highWaterMark,
  readableLength: (state) => state.length,
  readableObjectMode: (state) => state.objectMode,
});

module.exports = Object.assign(Readable, {
  ReadableState,
  /** @type {(stream: ReadableStream, options?: object) => Readable} */
  fromWeb: (stream, options) =>
    Readable.from(stream, { objectMode: false, highWaterMark: undefined, ...options }),
  /** @type {(stream: Readable) => ReadableStream} */
  toWeb: (stream) => require('stream/web').ReadableStream.from(stream),
  /** @type {(items: Iterable<unknown> | AsyncIterable<unknown>, options?: object) => Readable} */
  from: (items, options) => require('internal/stream/iteration').from(Readable, items, options),
});
