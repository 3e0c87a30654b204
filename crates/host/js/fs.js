const { pathOf } = require('internal/fs/arguments');
const constants = require('internal/fs/constants');
const { Dirent, Stats } = require('internal/fs/stats');

const blocking = { ...require('internal/fs/files'), ...require('internal/fs/folders') };
const callBack = (...values) => require('internal/fs/later').callBack(...values);
const streams = () => require('internal/fs/streams');
const watching = () => require('internal/fs/watch');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
const RESULT_NAMES = require('internal/util/result_names');

const named = (name, value) => Object.defineProperty(value, 'name', { value: name });

/** The callback is the last argument, however many of the others are left out. */
function withCallback(name, passesBuffer) {
  return named(name, (...values) => {
    while (values.length > 0 && values.at(-1) === undefined) values.pop();
    const callback = typeof values.at(-1) === 'function' ? values.pop() : undefined;
    callBack(() => blocking[name](...values), callback, ...(passesBuffer ? [values[1]] : []));
  });
}

for (const [name, run] of Object.entries(blocking)) {
  exports[name] = withCallback(name, /^(?:read|write)v?$/.test(name));
  exports[`${name}Sync`] = named(`${name}Sync`, run);
}

const readInto = exports.read;

Object.assign(exports, {
  constants,
  Dirent,
  Stats,

  /** @type {(path: unknown) => boolean} */
  existsSync(path) {
    try {
      return binding('fs').access(pathOf(path), constants.F_OK) === undefined;
    } catch {
      return false;
    }
  },

  /** @type {(path: unknown, callback: (exists: boolean) => void) => void} */
  exists: (path, callback) =>
    callBack(
      () => exports.existsSync(path),
      (_, exists) => callback(exists),
    ),

  /** @type {(descriptor: number, callback?: Function) => void} */
  close: (descriptor, callback) =>
    callBack(
      () => blocking.close(descriptor),
      callback ??
        ((error) => {
          if (error) throw error;
        }),
    ),

  /** @type {(descriptor: number, ...values: unknown[]) => void} */
  read(descriptor, ...values) {
    if (ArrayBuffer.isView(values[0]) || values.length > 2) return readInto(descriptor, ...values);
    const options = values.length > 1 ? { ...values[0] } : {};
    readInto(
      descriptor,
      options.buffer ?? require('buffer').Buffer.alloc(16384),
      options,
      values.at(-1),
    );
  },

  /** @type {(from: unknown, to: unknown, ...values: unknown[]) => void} */
  cp(from, to, ...values) {
    const callback = require('internal/validate').callback(values.pop(), 'cb');
    require('util').callbackify(exports.promises.cp)(from, to, values[0], callback);
  },

  /** @type {(path: unknown, options?: object) => object} */
  createReadStream: (path, options) => new (streams().ReadStream)(path, options),
  /** @type {(path: unknown, options?: object) => object} */
  createWriteStream: (path, options) => new (streams().WriteStream)(path, options),
  /** @type {(path: unknown, options?: object | Function, listener?: Function) => object} */
  watch: (path, options, listener) => watching().watch(path, options, listener),
  /** @type {(path: unknown, options: object | Function, listener?: Function) => object} */
  watchFile: (path, options, listener) => watching().watchFile(path, options, listener),
  /** @type {(path: unknown, listener?: Function) => void} */
  unwatchFile: (path, listener) => watching().unwatchFile(path, listener),
});

exports.realpath.native = withCallback('realpath');
exports.realpathSync.native = (path, options) => blocking.realpath(path, options);
exports.exists[PROMISIFIED] = (path) => new Promise((resolve) => exports.exists(path, resolve));
exports.read[RESULT_NAMES] = ['bytesRead', 'buffer'];
exports.readv[RESULT_NAMES] = ['bytesRead', 'buffers'];
exports.write[RESULT_NAMES] = ['bytesWritten', 'buffer'];
exports.writev[RESULT_NAMES] = ['bytesWritten', 'buffer'];

require('internal/lazy')(exports, {
  promises: () => require('fs/promises'),
  Dir: () => require('internal/fs/dir'),
  ReadStream: () => streams().ReadStream,
  WriteStream: () => streams().WriteStream,
});
