const colorDepth = require('internal/tty/color_depth');
const cursor = require('internal/readline/cursor');
const Input = require('internal/process/input');
const Output = require('internal/process/output');

const io = binding('io');

class ReadStream extends Input {
  isTTY = true;
  isRaw = false;

  /** @type {(isRaw: boolean) => this} */
  setRawMode(isRaw) {
    const failure = io.setRawMode(this.fd, Boolean(isRaw));
    if (failure) this.emit('error', require('internal/errors').callError(failure, 'setRawMode'));
    else this.isRaw = Boolean(isRaw);
    return this;
  }
}

class WriteStream extends Output {
  isTTY = true;

  /** @param {number} descriptor */
  constructor(descriptor) {
    super(descriptor);
    this.#measure();
    require('process').on('SIGWINCH', () => {
      this.#measure();
      this.emit('resize');
    });
  }

  #measure() {
    const size = io.windowSize(this.fd);
    if (Array.isArray(size)) [this.columns, this.rows] = size;
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  /** @type {(env?: object) => number} */
  getColorDepth(env) {
    return colorDepth(env);
  }

  /** @type {(count?: number | object, env?: object) => boolean} */
  hasColors(count = 16, env = undefined) {
    return typeof count === 'object' ? colorDepth(count) >= 4 : count <= 2 ** colorDepth(env);
  }
}

for (const [name, send] of Object.entries(cursor)) {
  WriteStream.prototype[name] = function (...values) {
    return send(this, ...values);
  };
}

module.exports = { ReadStream, WriteStream };
