const { Buffer, isArrayBuffer, wrap } = require('internal/buffer/class');
const { invalidType } = require('internal/errors');
const { callBack } = require('internal/fs/later');
const { deliverLater } = require('internal/loop/tasks');
const { inherit } = require('internal/stream/base');
const { Transform } = require('internal/stream/duplex');
const { Codec, constants } = require('internal/zlib');

const CODEC = Symbol('codec');
/** On an empty chunk, the kind of flush that it asks for. */
const FLUSH = Symbol('flush');
const RESUME = Symbol('resume');

function bytesOf(input) {
  if (typeof input === 'string' || isArrayBuffer(input)) return Buffer.from(input);
  if (ArrayBuffer.isView(input)) return wrap(input);
  throw invalidType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], input);
}

/** Passes pieces on for as long as the reader has room. */
function pump(stream, pieces, done) {
  let step;
  try {
    step = stream.destroyed ? { done: true } : pieces.next();
  } catch (error) {
    return done(error);
  }
  if (step.done) return done();
  const resume = () => deliverLater(() => pump(stream, pieces, done));
  if (stream.push(step.value)) resume();
  else stream[RESUME] = resume;
}

function Zlib(codec, options) {
  Transform.call(this, { ...options, flush: undefined, objectMode: false, encoding: undefined });
  this[CODEC] = codec;
  this._defaultFlushFlag = options?.flush ?? constants.Z_NO_FLUSH;
  this._finishFlushFlag = options?.finishFlush ?? constants.Z_FINISH;
}

inherit(Zlib, Transform, {
  get bytesWritten() {
    return this[CODEC].bytesWritten;
  },

  _transform(chunk, _, done) {
    deliverLater(() =>
      pump(this, this[CODEC].process(chunk, chunk[FLUSH] ?? this._defaultFlushFlag), done),
    );
  },

  _flush(done) {
    this._transform(
      Object.assign(Buffer.alloc(0), { [FLUSH]: this._finishFlushFlag }),
      'buffer',
      done,
    );
  },

  _read() {
    const resume = this[RESUME];
    this[RESUME] = undefined;
    resume?.();
    Transform.prototype._read.call(this);
  },

  /** @type {(kind?: number | Function, callback?: Function) => void} */
  flush(kind = constants.Z_FULL_FLUSH, callback = undefined) {
    if (typeof kind === 'function') this.flush(undefined, kind);
    else if (!this.writableEnded)
      this.write(Object.assign(Buffer.alloc(0), { [FLUSH]: kind }), callback);
    else if (callback) deliverLater(callback);
  },

  reset() {
    this[CODEC].reset();
  },

  /** @type {(callback?: Function) => void} */
  close(callback) {
    if (callback) require('internal/stream/finished')(this, () => callback());
    this.destroy();
  },
});

for (const [name, isInflating, wrapping] of [
  ['Deflate', false, 'zlib'],
  ['Inflate', true, 'zlib'],
  ['Gzip', false, 'gzip'],
  ['Gunzip', true, 'gzip'],
  ['DeflateRaw', false, 'raw'],
  ['InflateRaw', true, 'raw'],
  ['Unzip', true, 'either'],
]) {
  /** @type {(options?: object) => Transform} */
  const Class = function (options) {
    if (!(this instanceof Class)) return new Class(options);
    Zlib.call(this, new Codec(isInflating, wrapping, options), options);
  };
  /** @type {(input: string | ArrayBuffer | ArrayBufferView, options?: object) => Buffer} */
  const convert = (input, options) =>
    new Codec(isInflating, wrapping, options).whole(bytesOf(input), options);
  const verb = name[0].toLowerCase() + name.slice(1);
  inherit(Object.defineProperty(Class, 'name', { value: name }), Zlib);
  exports[name] = Class;
  exports[`create${name}`] = (options) => new Class(options);
  exports[`${verb}Sync`] = convert;
  exports[verb] = (input, options, callback = options) =>
    callBack(() => convert(input, options === callback ? undefined : options), callback);
}

/** @type {(data: string | ArrayBufferView, earlier?: number) => number} */
exports.crc32 = (data, earlier = 0) => binding('zlib').crc32(bytesOf(data), earlier);

Object.assign(
  exports,
  { constants },
  require('internal/unsupported').unsupportedFunctions(
    'zlib',
    'brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress ' +
      'createBrotliDecompress createZstdCompress createZstdDecompress zstdCompress zstdCompressSync ' +
      'zstdDecompress zstdDecompressSync',
  ),
);

for (const [name, value] of Object.entries(constants))
  Object.defineProperty(exports, name, { value });
