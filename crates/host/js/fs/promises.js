const files = require('internal/fs/files');
const folders = require('internal/fs/folders');
const { promise } = require('internal/fs/later');

const blocking = { ...files, ...folders };
const descriptorOr = (file) => (typeof file?.fd === 'number' && file.close ? file.fd : file);

for (const name of [
  'access',
  'chmod',
  'chown',
  'copyFile',
  'lchown',
  'link',
  'lstat',
  'lutimes',
  'mkdir',
  'mkdtemp',
  'opendir',
  'readdir',
  'readlink',
  'realpath',
  'rename',
  'rm',
  'rmdir',
  'stat',
  'statfs',
  'symlink',
  'truncate',
  'unlink',
  'utimes',
]) {
  exports[name] = { [name]: (...values) => promise(() => blocking[name](...values)) }[name];
}

/** The data may also come in pieces, as from a stream. */
async function write(name, file, data, options) {
  const isWhole =
    typeof data === 'string' ||
    ArrayBuffer.isView(data) ||
    !(data?.[Symbol.iterator] || data?.[Symbol.asyncIterator]);
  if (isWhole) return promise(() => files[name](descriptorOr(file), data, options));
  const isOpen = typeof descriptorOr(file) === 'number';
  const flag = options?.flag ?? (name === 'writeFile' ? 'w' : 'a');
  const descriptor = isOpen ? descriptorOr(file) : files.open(file, flag, options?.mode);
  try {
    for await (const piece of data) files.writeFile(descriptor, piece, options);
  } finally {
    if (!isOpen) files.close(descriptor);
  }
}

Object.assign(exports, {
  constants: require('internal/fs/constants'),

  /** @type {(path: unknown, flags?: string | number, mode?: number) => Promise<object>} */
  open: (path, flags, mode) =>
    promise(() => new (require('internal/fs/handle'))(files.open(path, flags, mode))),
  /** @type {(file: unknown, options?: string | object) => Promise<string | Buffer>} */
  readFile: (file, options) => promise(() => files.readFile(descriptorOr(file), options)),
  /** @type {(file: unknown, data: unknown, options?: string | object) => Promise<void>} */
  writeFile: (file, data, options) => write('writeFile', file, data, options),
  /** @type {(file: unknown, data: unknown, options?: string | object) => Promise<void>} */
  appendFile: (file, data, options) => write('appendFile', file, data, options),

  /** @type {(from: unknown, to: unknown, options?: object) => Promise<void>} */
  async cp(from, to, options) {
    const steps = require('internal/fs/copy')(from, to, options);
    for (let step = await promise(() => steps.next()); !step.done;)
      step = steps.next(await step.value);
  },

  /** @type {(patterns: string | string[], options?: object) => AsyncGenerator<unknown>} */
  async *glob(patterns, options) {
    yield* await promise(() => folders.glob(patterns, options));
  },

  /** @type {(path: unknown, options?: object) => AsyncGenerator<{ eventType: string, filename: string }>} */
  async *watch(path, options) {
    const watcher = require('internal/fs/watch').watch(path, options);
    try {
      for await (const [eventType, filename] of require('events').on(watcher, 'change', options)) {
        yield { __proto__: null, eventType, filename };
      }
    } finally {
      watcher.close();
    }
  },
});
