// The blocking operations on one file, under the names that `fs` has for their callback forms.

const {
  check,
  coded,
  describeErrno,
  invalidType,
  invalidValue,
  outOfRange,
} = require('internal/errors');
const {
  bytesOf,
  decode,
  descriptorOf,
  flagsOf,
  isUtf8,
  modeOf,
  optionsOf,
  pathOf,
  secondsOf,
} = require('internal/fs/arguments');
const constants = require('internal/fs/constants');
const { statsFrom } = require('internal/fs/stats');
const validate = require('internal/validate');

/** @typedef {import('./arguments').Path} Path */

const fs = binding('fs');
const STATFS_FIELDS = ['type', 'bsize', 'blocks', 'bfree', 'bavail', 'files', 'ffree'];

const codeOf = (result) =>
  typeof result === 'number' && result < 0 ? describeErrno(result)[0] : undefined;
const positionOf = (position) =>
  (typeof position === 'bigint' || Number.isInteger(position)) && position >= 0 ? position : null;

/** Makes a call that takes a path, which its error then names. */
function onPath(syscall, path, call) {
  const checked = pathOf(path);
  return check(call(checked), syscall, checked);
}

function onPaths(syscall, [fromName, toName], from, to) {
  const paths = [pathOf(from, fromName), pathOf(to, toName)];
  check(fs[syscall](...paths), syscall, ...paths);
}

function withOpen(file, flags, mode, use) {
  if (typeof file === 'number') return use(descriptorOf(file));
  const descriptor = exports.open(file, flags, mode);
  try {
    return use(descriptor);
  } finally {
    fs.close(descriptor);
  }
}

function checkSpan(buffer, offset, length) {
  validate.integer(offset, 'offset', 0, buffer.byteLength);
  if (length < 0) throw outOfRange('length', '>= 0', length);
  if (length > buffer.byteLength - offset)
    throw outOfRange('length', `<= ${buffer.byteLength - offset}`, length);
}

function stat(syscall, path, options) {
  const checked = pathOf(path);
  const fields = fs.stat(checked, syscall === 'stat');
  if (options?.throwIfNoEntry === false && ['ENOENT', 'ENOTDIR'].includes(codeOf(fields)))
    return undefined;
  return statsFrom(check(fields, syscall, checked), options?.bigint);
}

function nameFrom(syscall, path, options) {
  const { encoding } = optionsOf(options);
  const asBytes = Boolean(encoding) && !isUtf8(encoding);
  const name = onPath(syscall, path, (checked) =>
    fs[syscall === 'readlink' ? syscall : 'realpath'](checked || '.', asBytes),
  );
  return asBytes ? decode(name, encoding) : name;
}

function writeWhole(file, data, options, defaultFlag) {
  const { encoding, flag = defaultFlag, mode, flush } = optionsOf(options);
  const bytes = bytesOf(data, encoding);
  withOpen(file, flag, mode, (descriptor) => {
    check(binding('io').print(descriptor, bytes), 'write');
    if (flush) exports.fsync(descriptor);
  });
}

const ownerOf = (id, name) => validate.integer(id, name, -1, 2 ** 32 - 1);

Object.assign(exports, {
  /** @type {(path: Path, flags?: string | number, mode?: number | string) => number} */
  open: (path, flags, mode) =>
    onPath('open', path, (checked) =>
      fs.open(checked, flagsOf(flags), modeOf(mode, 'mode', 0o666)),
    ),

  /** @type {(descriptor: number) => void} */
  close: (descriptor) => check(fs.close(descriptorOf(descriptor)), 'close'),

  /** @type {(descriptor: number, buffer: ArrayBufferView, offset?: number | object, length?: number, position?: number) => number} */
  read(descriptor, buffer, offset, length, position) {
    if (!ArrayBuffer.isView(buffer))
      throw invalidType('buffer', ['Buffer', 'TypedArray', 'DataView'], buffer);
    if (offset !== null && typeof offset === 'object') {
      return exports.read(descriptor, buffer, offset.offset, offset.length, offset.position);
    }
    const count = Math.trunc(length ?? buffer.byteLength - (offset ?? 0));
    checkSpan(buffer, offset ?? 0, count);
    return check(
      fs.read(descriptorOf(descriptor), buffer, offset ?? 0, count, positionOf(position)),
      'read',
    );
  },

  /** @type {(descriptor: number, data: string | ArrayBufferView, offset?: number | object, length?: number | string, position?: number) => number} */
  write(descriptor, data, offset, length, position) {
    if (!ArrayBuffer.isView(data))
      return exports.write(descriptor, bytesOf(data, length, 'buffer'), 0, undefined, offset);
    if (offset !== null && typeof offset === 'object') {
      return exports.write(descriptor, data, offset.offset, offset.length, offset.position);
    }
    const count = typeof length === 'number' ? length : data.byteLength - (offset ?? 0);
    checkSpan(data, offset ?? 0, count);
    return check(
      fs.write(descriptorOf(descriptor), data, offset ?? 0, count, positionOf(position)),
      'write',
    );
  },

  /** @type {(descriptor: number, buffers: ArrayBufferView[], position?: number) => number} */
  readv: (descriptor, buffers, position) =>
    buffers.reduce(
      (total, buffer) =>
        total +
        exports.read(descriptor, buffer, 0, undefined, position == null ? null : position + total),
      0,
    ),

  /** @type {(descriptor: number, buffers: ArrayBufferView[], position?: number) => number} */
  writev(descriptor, buffers, position) {
    const { Buffer, wrap } = require('internal/buffer/class');
    return exports.write(descriptor, Buffer.concat(buffers.map(wrap)), 0, undefined, position);
  },

  /** @type {(file: Path | number, options?: string | object) => string | Buffer} */
  readFile(file, options) {
    const { encoding, flag = 'r' } = optionsOf(options);
    if (flag !== 'r')
      return withOpen(file, flag, undefined, (descriptor) =>
        exports.readFile(descriptor, encoding),
      );
    const source = typeof file === 'number' ? descriptorOf(file) : pathOf(file);
    const contents = isUtf8(encoding) ? fs.readText(source) : fs.readBytes(source);
    if (typeof contents !== 'number')
      return isUtf8(encoding) ? contents : decode(contents, encoding);
    if (codeOf(contents) === 'EFBIG')
      throw coded(RangeError, 'ERR_FS_FILE_TOO_LARGE', 'File size is greater than 2 GiB');
    const wasOpened = typeof file === 'number' || codeOf(contents) === 'EISDIR';
    return wasOpened ? check(contents, 'read') : check(contents, 'open', source);
  },

  /** @type {(file: Path | number, data: string | ArrayBufferView, options?: string | object) => void} */
  writeFile: (file, data, options) => writeWhole(file, data, options, 'w'),
  /** @type {(file: Path | number, data: string | ArrayBufferView, options?: string | object) => void} */
  appendFile: (file, data, options) => writeWhole(file, data, options, 'a'),

  /** @type {(from: Path, to: Path, mode?: number) => void} */
  copyFile(from, to, mode = 0) {
    const paths = [pathOf(from, 'src'), pathOf(to, 'dest')];
    const opened = [];
    const checked = (result) => check(result, 'copyfile', ...paths);
    try {
      opened.push(checked(fs.open(paths[0], constants.O_RDONLY, 0)));
      const source = exports.fstat(opened[0]);
      if (source.isDirectory()) checked(require('internal/errors').errnoOf('EISDIR'));
      const exclusive = mode & constants.COPYFILE_EXCL ? constants.O_EXCL : 0;
      opened.push(
        checked(fs.open(paths[1], constants.O_WRONLY | constants.O_CREAT | exclusive, source.mode)),
      );
      const target = exports.fstat(opened[1]);
      // Emptying the target would lose a file that is copied onto itself.
      if (source.dev === target.dev && source.ino === target.ino) return;
      if (target.isFile()) checked(fs.ftruncate(opened[1], 0) ?? fs.chmod(opened[1], source.mode));
      checked(fs.copy(...opened));
    } finally {
      opened.forEach((descriptor) => fs.close(descriptor));
    }
  },

  /** @type {(path: Path, mode?: number) => void} */
  access: (path, mode) =>
    onPath('access', path, (checked) =>
      fs.access(checked, validate.integer(mode ?? 0, 'mode', 0, 7)),
    ),

  /** @type {(path: Path, options?: object) => object | undefined} */
  stat: (path, options) => stat('stat', path, options),
  /** @type {(path: Path, options?: object) => object | undefined} */
  lstat: (path, options) => stat('lstat', path, options),
  /** @type {(descriptor: number, options?: object) => object} */
  fstat: (descriptor, options) =>
    statsFrom(check(fs.stat(descriptorOf(descriptor), true), 'fstat'), options?.bigint),

  /** @type {(path: Path, options?: object) => object} */
  statfs: (path, options) =>
    Object.fromEntries(
      onPath('statfs', path, fs.statfs).map((value, index) => [
        STATFS_FIELDS[index],
        options?.bigint ? BigInt(value) : value,
      ]),
    ),

  /** @type {(path: Path, options?: string | object) => string | Buffer} */
  readlink: (path, options) => nameFrom('readlink', path, options),
  /** @type {(path: Path, options?: string | object) => string | Buffer} */
  realpath: (path, options) => nameFrom('realpath', path, options),
  /** @type {(path: Path) => void} */
  unlink: (path) => onPath('unlink', path, fs.unlink),
  /** @type {(from: Path, to: Path) => void} */
  rename: (from, to) => onPaths('rename', ['oldPath', 'newPath'], from, to),
  /** @type {(from: Path, to: Path) => void} */
  link: (from, to) => onPaths('link', ['existingPath', 'newPath'], from, to),

  /** @type {(target: Path, path: Path, type?: string) => void} */
  symlink(target, path, type) {
    if (![undefined, null, 'dir', 'file', 'junction'].includes(type))
      throw invalidValue('type', type);
    onPaths('symlink', ['target', 'path'], target, path);
  },

  /** @type {(path: Path, length?: number) => void} */
  truncate: (path, length) =>
    withOpen(pathOf(path), 'r+', undefined, (descriptor) => exports.ftruncate(descriptor, length)),
  /** @type {(descriptor: number, length?: number) => void} */
  ftruncate: (descriptor, length = 0) =>
    check(
      fs.ftruncate(
        descriptorOf(descriptor),
        Math.max(validate.integer(length, 'len', -Infinity), 0),
      ),
      'ftruncate',
    ),
  /** @type {(descriptor: number) => void} */
  fsync: (descriptor) => check(fs.fsync(descriptorOf(descriptor)), 'fsync'),
  /** @type {(descriptor: number) => void} */
  fdatasync: (descriptor) => check(fs.fsync(descriptorOf(descriptor)), 'fdatasync'),

  /** @type {(path: Path, mode: number | string) => void} */
  chmod: (path, mode) =>
    onPath('chmod', path, (checked) => fs.chmod(checked, modeOf(mode, 'mode'))),
  /** @type {(descriptor: number, mode: number | string) => void} */
  fchmod: (descriptor, mode) =>
    check(fs.chmod(descriptorOf(descriptor), modeOf(mode, 'mode')), 'fchmod'),
  /** @type {(path: Path, user: number, group: number) => void} */
  chown: (path, user, group) =>
    onPath('chown', path, (checked) =>
      fs.chown(checked, ownerOf(user, 'uid'), ownerOf(group, 'gid'), true),
    ),
  /** @type {(path: Path, user: number, group: number) => void} */
  lchown: (path, user, group) =>
    onPath('lchown', path, (checked) =>
      fs.chown(checked, ownerOf(user, 'uid'), ownerOf(group, 'gid'), false),
    ),
  /** @type {(descriptor: number, user: number, group: number) => void} */
  fchown: (descriptor, user, group) =>
    check(
      fs.chown(descriptorOf(descriptor), ownerOf(user, 'uid'), ownerOf(group, 'gid'), true),
      'fchown',
    ),
  /** @type {(path: Path, accessed: number | Date, modified: number | Date) => void} */
  utimes: (path, accessed, modified) =>
    onPath('utime', path, (checked) =>
      fs.utimes(checked, secondsOf(accessed), secondsOf(modified), true),
    ),
  /** @type {(path: Path, accessed: number | Date, modified: number | Date) => void} */
  lutimes: (path, accessed, modified) =>
    onPath('lutime', path, (checked) =>
      fs.utimes(checked, secondsOf(accessed), secondsOf(modified), false),
    ),
  /** @type {(descriptor: number, accessed: number | Date, modified: number | Date) => void} */
  futimes: (descriptor, accessed, modified) =>
    check(
      fs.utimes(descriptorOf(descriptor), secondsOf(accessed), secondsOf(modified), true),
      'futime',
    ),
});
