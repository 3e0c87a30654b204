const EventEmitter = require('events');
const { coded } = require('internal/errors');
const files = require('internal/fs/files');
const { promise } = require('internal/fs/later');

/** The methods that only pass their arguments on, and the operation of each. */
const PASSED_ON = {
  chmod: 'fchmod',
  chown: 'fchown',
  datasync: 'fdatasync',
  readFile: 'readFile',
  stat: 'fstat',
  sync: 'fsync',
  truncate: 'ftruncate',
  utimes: 'futimes',
};

/** An open file of `fs/promises`. */
module.exports = class FileHandle extends EventEmitter {
  #descriptor;

  /** @param {number} descriptor */
  constructor(descriptor) {
    super();
    this.#descriptor = descriptor;
  }

  get fd() {
    return this.#descriptor;
  }

  #run(operation, values, shape = (result) => result) {
    return promise(() => {
      if (this.#descriptor < 0) throw coded(Error, 'EBADF', 'file closed', { syscall: operation });
      return shape(files[operation](this.#descriptor, ...values));
    });
  }

  static {
    for (const [name, operation] of Object.entries(PASSED_ON)) {
      this.prototype[name] = function (...values) {
        return this.#run(operation, values);
      };
    }
  }

  /** @type {(target?: ArrayBufferView | object, ...span: unknown[]) => Promise<object>} */
  read(target, ...span) {
    if (!ArrayBuffer.isView(target))
      return this.read(target?.buffer ?? require('buffer').Buffer.alloc(16384), { ...target });
    return this.#run('read', [target, ...span], (bytesRead) => ({
      __proto__: null,
      bytesRead,
      buffer: target,
    }));
  }

  /** @type {(buffer: string | ArrayBufferView, ...span: unknown[]) => Promise<object>} */
  write(buffer, ...span) {
    return this.#run('write', [buffer, ...span], (bytesWritten) => ({
      __proto__: null,
      bytesWritten,
      buffer,
    }));
  }

  /** @type {(buffers: ArrayBufferView[], position?: number) => Promise<object>} */
  readv(buffers, position) {
    return this.#run('readv', [buffers, position], (bytesRead) => ({
      __proto__: null,
      bytesRead,
      buffers,
    }));
  }

  /** @type {(buffers: ArrayBufferView[], position?: number) => Promise<object>} */
  writev(buffers, position) {
    return this.#run('writev', [buffers, position], (bytesWritten) => ({
      __proto__: null,
      bytesWritten,
      buffers,
    }));
  }

  /** @type {(data: unknown, options?: string | object) => Promise<void>} */
  writeFile(data, options) {
    return require('fs/promises').writeFile(this, data, options);
  }

  /** @type {(data: unknown, options?: string | object) => Promise<void>} */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @type {(options?: object) => object} */
  createReadStream(options) {
    return require('fs').createReadStream(undefined, { ...options, fd: this });
  }

  /** @type {(options?: object) => object} */
  createWriteStream(options) {
    return require('fs').createWriteStream(undefined, { ...options, fd: this });
  }

  /** @type {(options?: object) => AsyncIterable<string>} */
  readLines(options) {
    return require('readline').createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  async close() {
    if (this.#descriptor < 0) return;
    const closing = this.#run('close', []);
    this.#descriptor = -1;
    this.emit('close');
    await closing;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
};
