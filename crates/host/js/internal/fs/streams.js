// Files as streams. They go through `fs`, so a library that patches that sees their calls.

const { Buffer } = require('buffer');
const { outOfRange } = require('internal/errors');
const { optionsOf, pathOf } = require('internal/fs/arguments');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');
const validate = require('internal/validate');

const SYSTEM = Symbol('fs');
const HANDLE = Symbol('handle');

function setUp(stream, path, options, defaultFlags) {
  stream[SYSTEM] = options.fs ?? require('fs');
  stream[HANDLE] = typeof options.fd === 'object' ? options.fd : undefined;
  stream.fd = options.fd?.fd ?? options.fd ?? null;
  if (stream.fd === null) {
    stream.path = pathOf(path);
    stream.flags = options.flags ?? defaultFlags;
    stream.mode = options.mode ?? 0o666;
  }
  stream.start = options.start;
  stream.pos = options.start === undefined ? undefined : validate.integer(options.start, 'start');
  return { autoDestroy: options.autoClose ?? true, ...options };
}

const shared = {
  get pending() {
    return this.fd === null;
  },

  _construct(done) {
    if (this.fd !== null) return done();
    this[SYSTEM].open(this.path, this.flags, this.mode, (error, descriptor) => {
      if (error) return done(error);
      this.fd = descriptor;
      done();
      this.emit('open', descriptor);
      this.emit('ready');
    });
  },

  _destroy(error, done) {
    const descriptor = this.fd;
    const finish = (failure) => done(error ?? failure);
    this.fd = null;
    if (descriptor === null) done(error);
    else if (this[HANDLE]) this[HANDLE].close().then(finish, finish);
    else this[SYSTEM].close(descriptor, finish);
  },
};

function inherit(Class, Base, methods) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  Object.assign(
    Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(shared)),
    methods,
  );
  return Class;
}

/**
 * @constructor
 * @param {unknown} path
 * @param {string | object} [options]
 */
function ReadStream(path, options) {
  const settings = setUp(this, path, optionsOf(options), 'r');
  this.end = settings.end ?? Infinity;
  this.bytesRead = 0;
  if (this.start > this.end) throw outOfRange('start', `<= "end" (here: ${this.end})`, this.start);
  Readable.call(this, settings);
}

exports.ReadStream = inherit(ReadStream, Readable, {
  _read(size) {
    const count = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (count <= 0) return void this.push(null);
    this[SYSTEM].read(
      this.fd,
      Buffer.alloc(count),
      0,
      count,
      this.pos,
      (error, bytesRead, buffer) => {
        if (error) return void this.destroy(error);
        if (this.pos !== undefined) this.pos += bytesRead;
        this.bytesRead += bytesRead;
        this.push(bytesRead > 0 ? Buffer.from(buffer.subarray(0, bytesRead)) : null);
      },
    );
  },

  /** @type {(callback?: Function) => void} */
  close(callback) {
    if (callback) require('internal/stream/finished')(this, callback);
    this.destroy();
  },
});

/**
 * @constructor
 * @param {unknown} path
 * @param {string | object} [options]
 */
function WriteStream(path, options) {
  const settings = setUp(this, path, optionsOf(options), 'w');
  this.bytesWritten = 0;
  Writable.call(this, { defaultEncoding: settings.encoding, ...settings, decodeStrings: true });
}

exports.WriteStream = inherit(WriteStream, Writable, {
  _write(chunk, encoding, done) {
    this[SYSTEM].write(this.fd, chunk, 0, chunk.length, this.pos, (error, count) => {
      if (error) return done(error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesWritten += count;
      if (count < chunk.length && !this.destroyed)
        this._write(chunk.subarray(count), encoding, done);
      else done();
    });
  },

  _writev(entries, done) {
    this._write(Buffer.concat(entries.map(({ chunk }) => chunk)), 'buffer', done);
  },

  /** @type {(callback?: Function) => void} */
  close(callback) {
    if (callback && this.closed) require('internal/loop/ticks').nextTick(callback);
    else if (callback) this.once('close', callback);
    this.once('finish', () => this.destroy());
    if (!this.writableEnded) this.end();
  },
});
