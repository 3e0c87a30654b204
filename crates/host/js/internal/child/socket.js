const { Buffer } = require('buffer');
const { callError } = require('internal/errors');
const { Watcher } = require('internal/loop/tasks');
const { isTransient, startReading } = require('internal/stream/descriptor');
const { Duplex } = require('internal/stream/duplex');

const fs = binding('fs');

/** One end of a connection between a parent and a child. */
module.exports = class Socket extends Duplex {
  #reader;
  #writer;
  #retry;

  /** @type {(descriptor: number, options?: object) => Socket} */
  constructor(descriptor, options) {
    super(options);
    this.fd = descriptor;
    this.#reader = startReading(this, descriptor);
    this.#writer = new Watcher(descriptor, true, () => this.#retry());
  }

  _read() {
    this.#reader.begin();
  }

  _write(chunk, encoding, done) {
    const count = fs.write(this.fd, chunk, 0, chunk.length);
    this.#writer.cancel();
    if (count === chunk.length) return done();
    if (count < 0 && !isTransient(count)) return done(callError(count, 'write'));
    this.#retry = () => this._write(chunk.subarray(Math.max(count, 0)), encoding, done);
    this.#writer.begin();
  }

  _writev(entries, done) {
    this._write(Buffer.concat(entries.map(({ chunk }) => chunk)), 'buffer', done);
  }

  _final(done) {
    binding('child').endWriting(this.fd);
    done();
  }

  _destroy(error, done) {
    this.#reader.cancel();
    this.#writer.cancel();
    fs.close(this.fd);
    done(error);
  }

  ref() {
    this.#reader.setReferenced(true);
    return this;
  }

  unref() {
    this.#reader.setReferenced(false);
    return this;
  }
};
