// What both sides of a stream share: its state, its construction and its destruction.
//
// The stream classes are functions, because programs call them on objects of their own. Libraries
// read `_readableState` and `_writableState`, so the fields there have Node's names.

const EventEmitter = require('events');
const { nextTick } = require('internal/loop/ticks');

const CONSTRUCTED = Symbol('constructed');
const highWaterMarks = { bytes: 64 * 1024, objects: 16 };

const MESSAGES = {
  ERR_METHOD_NOT_IMPLEMENTED: (name) => `The ${name} method is not implemented`,
  ERR_MULTIPLE_CALLBACK: () => 'Callback called multiple times',
  ERR_STREAM_ALREADY_FINISHED: (name) => `Cannot call ${name} after a stream was finished`,
  ERR_STREAM_CANNOT_PIPE: () => 'Cannot pipe, not readable',
  ERR_STREAM_DESTROYED: (name) => `Cannot call ${name} after a stream was destroyed`,
  ERR_STREAM_NULL_VALUES: () => 'May not write null values to stream',
  ERR_STREAM_PREMATURE_CLOSE: () => 'Premature close',
  ERR_STREAM_PUSH_AFTER_EOF: () => 'stream.push() after EOF',
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: () => 'stream.unshift() after end event',
  ERR_STREAM_WRITE_AFTER_END: () => 'write after end',
};

/** @type {(code: keyof MESSAGES, name?: string) => Error} */
const streamError = (code, name) =>
  require('internal/errors').coded(
    code === 'ERR_STREAM_NULL_VALUES' ? TypeError : Error,
    code,
    MESSAGES[code](name),
  );

/**
 * @constructor
 * @param {object} [options]
 */
function Stream(options) {
  EventEmitter.call(this, options);
}

/** @type {(Class: Function, Base: Function, members?: object) => void} */
function inherit(Class, Base, members = {}) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  for (const key of Reflect.ownKeys(members)) {
    const member = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(Class.prototype, key, { ...member, enumerable: 'value' in member });
  }
}

inherit(Stream, EventEmitter, {
  /** The piping of streams that only emit events. */
  pipe(target, options) {
    const listeners = [
      [this, 'data', (chunk) => target.writable && target.write(chunk) === false && this.pause?.()],
      [target, 'drain', () => this.readable && this.resume?.()],
      [this, 'end', () => stop(() => options?.end !== false && !target._isStdio && target.end())],
      [
        this,
        'close',
        () => stop(() => options?.end !== false && !target._isStdio && target.destroy?.()),
      ],
      [target, 'close', () => stop()],
    ];
    function stop(finish) {
      listeners.forEach(([source, name, listener]) => source.removeListener(name, listener));
      finish?.();
    }
    listeners.forEach(([source, name, listener]) => source.on(name, listener));
    target.emit('pipe', this);
    return target;
  },
});

class SideState {
  length = 0;
  ended = false;
  constructed = true;
  /** Whether the stream's own `_read` or `_write` is still on the stack. */
  sync = true;
  destroyed = false;
  errored = null;
  errorEmitted = false;
  closed = false;
  closeEmitted = false;

  /** @type {(options: object | undefined, side: 'readable' | 'writable' | undefined) => SideState} */
  constructor(options, side) {
    this.objectMode = Boolean(options?.objectMode || (side && options?.[`${side}ObjectMode`]));
    const mark = options?.highWaterMark ?? (side && options?.[`${side}HighWaterMark`]);
    if (mark != null && !(Number.isInteger(mark) && mark >= 0)) {
      throw require('internal/errors').invalidValue('options.highWaterMark', mark);
    }
    this.highWaterMark = mark ?? (this.objectMode ? highWaterMarks.objects : highWaterMarks.bytes);
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    this.defaultEncoding = options?.defaultEncoding || 'utf8';
  }
}

const sidesOf = (stream) => [stream._writableState, stream._readableState].filter(Boolean);
const mark = (stream, flags) => sidesOf(stream).forEach((state) => Object.assign(state, flags));

function noteError(stream, error) {
  if (error) sidesOf(stream).forEach((state) => (state.errored ||= error));
}

function emitError(stream, error) {
  if (sidesOf(stream).some((state) => state.errorEmitted)) return;
  mark(stream, { errorEmitted: true });
  stream.emit('error', error);
}

function release(stream, reason, callback) {
  let isDone = false;
  const done = (error) => {
    if (isDone) return;
    isDone = true;
    noteError(stream, error);
    mark(stream, { closed: true });
    callback?.(error);
    nextTick(() => {
      if (error) emitError(stream, error);
      mark(stream, { closeEmitted: true });
      if (sidesOf(stream).some((state) => state.emitClose)) stream.emit('close');
    });
  };
  try {
    stream._destroy(reason || null, done);
  } catch (error) {
    done(error);
  }
}

/** @type {(stream: object, error: Error, isDeferred?: boolean) => void} */
function fail(stream, error, isDeferred) {
  if (stream.destroyed) return;
  if (sidesOf(stream).some((state) => state.autoDestroy)) return void stream.destroy(error);
  noteError(stream, error);
  if (isDeferred) nextTick(emitError, stream, error);
  else emitError(stream, error);
}

/**
 * Takes the methods that the options supply, and starts `_construct` if there is one.
 * @type {(stream: object, options: object | undefined, methods: string[]) => void}
 */
function construct(stream, options, methods) {
  for (const name of ['construct', 'destroy', ...methods]) {
    if (typeof options?.[name] === 'function') stream[`_${name}`] = options[name];
  }
  Stream.call(stream, options);
  if (options?.signal) require('internal/stream/abort')(options.signal, stream);
  if (typeof stream._construct !== 'function') return;
  mark(stream, { constructed: false });
  const done = (error) => {
    if (sidesOf(stream)[0].constructed)
      return fail(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    mark(stream, { constructed: true });
    if (stream.destroyed) stream[CONSTRUCTED]?.(error);
    else if (error) fail(stream, error, true);
    else sidesOf(stream).forEach((state) => state.start(stream));
  };
  nextTick(() => {
    try {
      stream._construct((error) => nextTick(done, error));
    } catch (error) {
      nextTick(done, error);
    }
  });
}

const lifecycle = {
  /** @type {(error?: Error, callback?: Function) => object} */
  destroy(error, callback) {
    const [state] = sidesOf(this);
    if (state?.destroyed) {
      callback?.();
      return this;
    }
    noteError(this, error);
    this._writableState?.abandonLater();
    mark(this, { destroyed: true });
    if (state && !state.constructed)
      this[CONSTRUCTED] = (failure) => release(this, error ?? failure, callback);
    else release(this, error, callback);
    return this;
  },

  _destroy(error, done) {
    done(error);
  },

  get destroyed() {
    return sidesOf(this).some((state) => state.destroyed);
  },

  set destroyed(destroyed) {
    mark(this, { destroyed });
  },

  get closed() {
    return sidesOf(this)[0]?.closed ?? false;
  },

  get errored() {
    return sidesOf(this)[0]?.errored ?? null;
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const isComplete = this.readableEnded || this.writableFinished;
    this.destroy(isComplete ? null : new (require('internal/errors').AbortError)());
    await new Promise((resolve) => require('internal/stream/finished')(this, resolve));
  },
};

/** @type {(chunk: unknown) => Buffer} */
function bufferFrom(chunk) {
  const { Buffer, wrap } = require('internal/buffer/class');
  if (ArrayBuffer.isView(chunk)) return Buffer.isBuffer(chunk) ? chunk : wrap(chunk);
  throw require('internal/errors').invalidType(
    'chunk',
    ['string', 'Buffer', 'TypedArray', 'DataView'],
    chunk,
  );
}

/**
 * Adds a getter for each name, which reads a side's state.
 * @type {(Class: Function, side: string, readers: Record<string, (state: object) => unknown>) => void}
 */
function exposeState(Class, side, readers) {
  for (const [name, read] of Object.entries(readers)) {
    function get() {
      return this[side] && read(this[side]);
    }
    // Older libraries assign to `readable` and `writable`.
    function set(value) {
      if (this[side] && name.endsWith('able')) this[side][name] = Boolean(value);
    }
    Object.defineProperty(Class.prototype, name, { get, set, configurable: true });
  }
}

module.exports = {
  SideState,
  Stream,
  bufferFrom,
  construct,
  exposeState,
  fail,
  highWaterMarks,
  inherit,
  lifecycle,
  streamError,
};
