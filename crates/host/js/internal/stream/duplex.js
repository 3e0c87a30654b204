const { construct, inherit, streamError } = require('internal/stream/base');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');

/** The callback of a write whose output has yet to be read. */
const HELD = Symbol('held');

/**
 * @constructor
 * @param {object} [options]
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  this._readableState = new Readable.ReadableState(options, true);
  this._writableState = new Writable.WritableState(options, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false)
    Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false)
    Object.assign(this._writableState, {
      writable: false,
      ending: true,
      ended: true,
      finished: true,
    });
  construct(this, options, ['read', 'write', 'writev', 'final']);
}

inherit(Duplex, Readable);
for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (!(name in Duplex.prototype)) Object.defineProperty(Duplex.prototype, name, member);
}

/** @type {(source: unknown) => Duplex} */
Duplex.from = (source) => require('internal/stream/compose').duplexFrom(source);

function flushAndEnd(done) {
  const finish = (error, data) => {
    if (error) return done ? done(error) : this.destroy(error);
    if (data != null) this.push(data);
    this.push(null);
    done?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(finish);
  else finish();
}

/**
 * @constructor
 * @param {object} [options]
 */
function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this._readableState.sync = false;
  this[HELD] = undefined;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', () => this._final !== flushAndEnd && flushAndEnd.call(this));
}

inherit(Transform, Duplex, {
  _final: flushAndEnd,

  _transform() {
    throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_transform()');
  },

  _write(chunk, encoding, done) {
    const output = this._readableState;
    const before = output.length;
    this._transform(chunk, encoding, (error, data) => {
      if (error) return done(error);
      if (data != null) this.push(data);
      const hasRoom = output.length === before || output.length < output.highWaterMark;
      if (output.ended) require('internal/loop/ticks').nextTick(done);
      else if (hasRoom || this._writableState.ended) done();
      else this[HELD] = done;
    });
  },

  _read() {
    const done = this[HELD];
    this[HELD] = undefined;
    done?.();
  },
});

/**
 * @constructor
 * @param {object} [options]
 */
function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}

inherit(PassThrough, Transform, {
  _transform(chunk, _, done) {
    done(null, chunk);
  },
});

module.exports = { Duplex, PassThrough, Transform };
