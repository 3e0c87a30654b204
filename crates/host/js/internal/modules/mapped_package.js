// The `#names` that a package's `imports` map to other packages, or to builtin modules.

const { folderOf, scopeOf } = require('internal/modules/source');

const modules = binding('modules');

/**
 * The specifier that a name stands for, and the folder to resolve that from. Nothing if it stands
 * for a file. Left to itself, the resolver would take `fs/promises` for `fs`, or for a package.
 * @type {(folder: string, name: string, isImport: boolean) => [string, string] | undefined}
 */
module.exports = function mappedPackage(folder, name, isImport) {
  // With no folders of packages, it fails, and tells what it was looking for.
  const [code, particulars] = modules.resolve(folder, name, [isImport, [], []]);
  const target = particulars?.[0];
  if (code !== 'MODULE_NOT_FOUND' || !target || target[0] === '#') return undefined;
  const { path } = scopeOf(folder);
  return path === undefined ? undefined : [target, folderOf(path)];
};
