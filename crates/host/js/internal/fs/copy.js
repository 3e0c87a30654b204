// `fs.cp`. It yields what the filter answers and takes that back, so its caller can await it.

const { coded } = require('internal/errors');
const { pathOf } = require('internal/fs/arguments');
const files = require('internal/fs/files');
const folders = require('internal/fs/folders');
const paths = require('path');

function checkPair(from, to, source, target) {
  if (target && source.dev === target.dev && source.ino === target.ino) {
    throw coded(Error, 'ERR_FS_CP_EINVAL', `src and dest cannot be the same ${to}`);
  }
  if (target && source.isDirectory() && !target.isDirectory()) {
    throw coded(
      Error,
      'ERR_FS_CP_DIR_TO_NON_DIR',
      `Cannot overwrite non-directory ${to} with directory ${from}`,
    );
  }
  if (target && !source.isDirectory() && target.isDirectory()) {
    throw coded(
      Error,
      'ERR_FS_CP_NON_DIR_TO_DIR',
      `Cannot overwrite directory ${to} with non-directory ${from}`,
    );
  }
  if (source.isDirectory() && paths.resolve(to).startsWith(`${paths.resolve(from)}/`)) {
    throw coded(Error, 'ERR_FS_CP_EINVAL', `Cannot copy ${from} to a subdirectory of self ${to}`);
  }
}

function copyLeaf(from, to, source, target, options) {
  if (target && !options.force) {
    if (!options.errorOnExist) return;
    throw coded(
      Error,
      'ERR_FS_CP_EEXIST',
      `Target already exists: cp returned EEXIST (${to} already exists)`,
    );
  }
  if (target) files.unlink(to);
  if (source.isSymbolicLink()) {
    const link = files.readlink(from);
    files.symlink(options.verbatimSymlinks ? link : paths.resolve(paths.dirname(from), link), to);
  } else {
    files.copyFile(from, to, options.mode);
    if (options.preserveTimestamps) files.utimes(to, source.atime, source.mtime);
  }
}

function* copyEach(from, to, options) {
  if (options.filter && !(yield options.filter(from, to))) return;
  const stat = options.dereference ? files.stat : files.lstat;
  const [source, target] = [stat(from), stat(to, { throwIfNoEntry: false })];
  checkPair(from, to, source, target);
  if (source.isDirectory() && !options.recursive) {
    throw coded(
      Error,
      'ERR_FS_EISDIR',
      `Recursive option not enabled, cannot copy a directory: ${from}`,
    );
  }
  folders.mkdir(source.isDirectory() ? to : paths.dirname(to), { recursive: true });
  if (!source.isDirectory()) return copyLeaf(from, to, source, target, options);
  for (const name of folders.readdir(from))
    yield* copyEach(paths.join(from, name), paths.join(to, name), options);
  if (!target) files.chmod(to, source.mode);
}

/** @type {(from: unknown, to: unknown, options?: object) => Generator<unknown, void, unknown>} */
module.exports = (from, to, options) =>
  copyEach(`${pathOf(from, 'src')}`, `${pathOf(to, 'dest')}`, { force: true, ...options });
