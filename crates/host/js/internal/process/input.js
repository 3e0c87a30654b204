const Readable = require('internal/stream/readable');
const { startReading } = require('internal/stream/descriptor');

/** A stream that waits for its descriptor only while something wants its data. */
module.exports = class Input extends Readable {
  #watcher;

  /** @param {number} descriptor */
  constructor(descriptor) {
    super();
    this.fd = descriptor;
    this.#watcher = startReading(this, descriptor);
    // A paused stream would fill its buffer, and so keep the program waiting for input.
    this.on('pause', () => this.#watcher.cancel());
    this.on('resume', () => this._readableState.reading && this._read());
  }

  _read() {
    if (this.readableFlowing !== false || this.listenerCount('readable') > 0) this.#watcher.begin();
  }

  _destroy(error, done) {
    this.#watcher.cancel();
    done(error);
  }

  ref() {
    this.#watcher.setReferenced(true);
    return this;
  }

  unref() {
    this.#watcher.setReferenced(false);
    return this;
  }
};
