const { coded } = require('internal/errors');
const { callBack, promise } = require('internal/fs/later');

const eitherWay = (run, callback) => (callback ? callBack(run, callback) : promise(run));

/** An open folder. Its entries were all read when it was opened. */
module.exports = class Dir {
  #path;
  #entries;

  /** @type {(path: string, entries: object[]) => Dir} */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  readSync() {
    if (!this.#entries) throw coded(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries.next().value ?? null;
  }

  closeSync() {
    this.readSync();
    this.#entries = undefined;
  }

  /** @type {(callback?: Function) => Promise<object | null> | undefined} */
  read(callback) {
    return eitherWay(() => this.readSync(), callback);
  }

  /** @type {(callback?: Function) => Promise<void> | undefined} */
  close(callback) {
    return eitherWay(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry = this.readSync(); entry; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }

  [Symbol.dispose]() {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = undefined;
  }
};
