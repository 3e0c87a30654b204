const print = require('internal/process/print');
const Writable = require('internal/stream/writable');

/** A stream that has written each chunk by the time `write` returns. */
module.exports = class Output extends Writable {
  /** @param {number} descriptor */
  constructor(descriptor) {
    super({ decodeStrings: false });
    this.fd = descriptor;
    this._isStdio = true;
  }

  _write(chunk, encoding, done) {
    const isRaw = typeof chunk !== 'string' || encoding === 'utf8';
    let failure;
    const onError = this.listenerCount('error') > 0 ? (error) => (failure = error) : undefined;
    print(this.fd, isRaw ? chunk : require('buffer').Buffer.from(chunk, encoding), onError);
    done(failure);
  }

  destroySoon() {
    this.end();
  }

  /** The descriptor stays open, so the stream can be written to again. */
  _destroy(error, done) {
    done(error);
    require('internal/loop/ticks').nextTick(() => this._undestroy());
  }
};
