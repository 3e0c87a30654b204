// Runs the file that the command line names.

const { Module } = require('internal/modules/cjs');
const options = require('internal/options');
const sources = require('internal/modules/source');

function isModule(filename) {
  // A hook that was loaded first may compile syntax that is not JavaScript.
  if (options.has('require')) return sources.declaredFormat(filename) === 'module';
  return sources.isScript(filename) && sources.isModule(filename);
}

/** @type {(path: string) => Promise<void> | undefined} */
module.exports = function runFile(path) {
  const absolute = path[0] === '/' ? path : `${binding('process').cwd()}/${path}`;
  const found = Module._findPath(absolute);
  if (!found) {
    const reason = binding('fs').access(path, 0);
    const cause = reason ? require('internal/errors').describeErrno(reason)[1] : 'no main module';
    binding('io').print(2, `upshift: Cannot find module ${JSON.stringify(path)}: ${cause}\n`);
    binding('process').exit(1);
  }
  // A command is often a link to a file in its package, so that link is always followed.
  const filename = options.has('preserve-symlinks') ? binding('fs').realpath(found) : found;
  if (options.has('module') || isModule(filename))
    return require('internal/modules/esm').runMain(filename, options.has('check'));
  if (options.has('check')) sources.compile(sources.readScript(filename), filename);
  else Module._load(filename, null, true);
};
