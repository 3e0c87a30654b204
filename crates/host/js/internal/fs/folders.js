// The blocking operations on folders and whole trees.

const { check, coded, describeErrno } = require('internal/errors');
const { decode, isUtf8, modeOf, optionsOf, pathOf } = require('internal/fs/arguments');
const { S_IFDIR, S_IFMT } = require('internal/fs/constants');
const files = require('internal/fs/files');
const { Dirent } = require('internal/fs/stats');

/** @typedef {import('./arguments').Path} Path */

const fs = binding('fs');
const paths = () => require('path');

const NAME_LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const isFolder = (mode) => (mode & S_IFMT) === S_IFDIR;
const codeOf = (failure) => failure && describeErrno(failure)[0];

/** Gives the first folder that it made, or a failure. */
function makeAll(path, mode) {
  let failure = fs.mkdir(path, mode);
  let first;
  if (codeOf(failure) === 'ENOENT' && paths().dirname(path) !== path) {
    first = makeAll(paths().dirname(path), mode);
    if (typeof first === 'number') return first;
    failure = fs.mkdir(path, mode);
  }
  if (!failure) return first ?? path;
  return codeOf(failure) === 'EEXIST' && isFolder(fs.stat(path, true)[1]) ? first : failure;
}

/** It goes by bytes, since a name need not be UTF-8. */
function removeAll(path) {
  const { Buffer } = require('buffer');
  for (const [name, mode] of check(fs.readdir(path, true), 'scandir', path)) {
    const inner = Buffer.concat([Buffer.from(path), Buffer.from('/'), name]);
    if (isFolder(mode)) removeAll(inner);
    else files.unlink(inner);
  }
  exports.rmdir(path);
}

Object.assign(exports, {
  /** @type {(path: Path, options?: number | string | object) => string | undefined} */
  mkdir(path, options) {
    const checked = pathOf(path);
    const { mode, recursive } = typeof options === 'object' ? { ...options } : { mode: options };
    const bits = modeOf(mode, 'mode', 0o777);
    return check(
      recursive ? makeAll(`${checked}`, bits) : fs.mkdir(checked, bits),
      'mkdir',
      checked,
    );
  },

  /** @type {(prefix: Path, options?: string | object) => string | Buffer} */
  mkdtemp(prefix, options) {
    const { encoding } = optionsOf(options);
    const random = new Uint8Array(6);
    for (;;) {
      binding('crypto').fillRandom(random);
      const path =
        pathOf(prefix, 'prefix') +
        Array.from(random, (byte) => NAME_LETTERS[byte % NAME_LETTERS.length]).join('');
      const failure = fs.mkdir(path, 0o700);
      if (codeOf(failure) === 'EEXIST') continue;
      check(failure, 'mkdtemp', `${prefix}XXXXXX`);
      return encoding ? decode(binding('text').encodeUtf8(path), encoding) : path;
    }
  },

  /** @type {(path: Path, options?: string | object) => (string | Buffer | Dirent)[]} */
  readdir(path, options) {
    const { encoding, withFileTypes, recursive } = optionsOf(options);
    const asBytes = Boolean(encoding) && !isUtf8(encoding);
    const found = [];
    const folders = [[pathOf(path), '']];
    for (const [folder, prefix] of folders) {
      for (const [raw, mode] of check(fs.readdir(folder, asBytes), 'scandir', folder)) {
        const name = asBytes ? decode(raw, encoding) : raw;
        if (withFileTypes) found.push(new Dirent(name, mode, folder));
        else found.push(prefix ? prefix + name : name);
        if (recursive && isFolder(mode))
          folders.push([paths().join(`${folder}`, `${name}`), `${prefix}${name}/`]);
      }
    }
    return found;
  },

  /** @type {(path: Path, options?: object) => object} */
  opendir(path, options) {
    const checked = pathOf(path);
    check(fs.access(`${checked}/`, 0), 'opendir', checked);
    return new (require('internal/fs/dir'))(
      checked,
      exports.readdir(checked, { ...optionsOf(options), withFileTypes: true }),
    );
  },

  /** @type {(path: Path) => void} */
  rmdir: (path) => check(fs.rmdir(pathOf(path)), 'rmdir', pathOf(path)),

  /** @type {(path: Path, options?: { force?: boolean, recursive?: boolean }) => void} */
  rm(path, options) {
    const checked = pathOf(path);
    const stats = files.lstat(checked, { throwIfNoEntry: !options?.force });
    if (stats === undefined) return undefined;
    if (!stats.isDirectory()) return files.unlink(checked);
    if (options?.recursive) return removeAll(checked);
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${checked}`;
    throw coded(Error, 'ERR_FS_EISDIR', message, { syscall: 'rm', path: `${checked}` });
  },

  /** @type {(from: Path, to: Path, options?: object) => void} */
  cp(from, to, options) {
    const steps = require('internal/fs/copy')(from, to, options);
    for (let step = steps.next(); !step.done;) step = steps.next(step.value);
  },

  /** @type {(patterns: string | string[], options?: object) => (string | Dirent)[]} */
  glob: (patterns, options) => require('internal/fs/glob').find(patterns, options),
});
