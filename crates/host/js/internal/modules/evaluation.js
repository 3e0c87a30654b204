// Code that has no file: from `-e`, standard input or the REPL. What a CommonJS module has as
// parameters, it has as globals, and those are exported here.

const { moduleAt, requireFor } = require('internal/modules/cjs');
const options = require('internal/options');
const sources = require('internal/modules/source');

const host = binding('process');
const { compileScript } = binding('scripts');

const FORMATS = ['commonjs', 'module', 'commonjs-typescript', 'module-typescript'];
const ownName = host.entry[0] === 'code' ? '[eval]' : '[stdin]';
const place = moduleAt(`${host.cwd()}/${ownName}`, ownName);

function failureOf(source) {
  try {
    compileScript(source, '');
    return undefined;
  } catch (error) {
    return error;
  }
}

/** Gives whether it is a module, and its JavaScript. */
function classify(source, name) {
  const strip = () => require('internal/modules/typescript').strip(source, name);
  const format = options.all('input-type').at(-1);
  if (format !== undefined && !FORMATS.includes(format)) {
    binding('io').print(2, `upshift: --input-type must be one of ${FORMATS.join(', ')}\n`);
    host.exit(9);
  }
  if (format)
    return [format.startsWith('module'), format.endsWith('typescript') ? strip() : source];
  if (!failureOf(source)) return [false, source];
  let code = source;
  try {
    code = strip();
  } catch (error) {
    if (error.code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX') throw error;
  }
  return [sources.looksLikeModule(failureOf(code), code), code];
}

/** @type {(source: string, name: string) => Promise<void> | undefined} */
function evaluate(source, name) {
  const [isModule, code] = classify(source, name);
  if (isModule) {
    if (options.has('print')) {
      const message = '--print cannot be used with ESM input';
      throw require('internal/errors').coded(Error, 'ERR_EVAL_ESM_CANNOT_PRINT', message);
    }
    return require('internal/modules/esm').runMain(place.filename, options.has('check'), code);
  }
  const prefix = options.has('use-strict') ? "'use strict';void 0;" : '';
  const script = compileScript(prefix + code, name, [0, -prefix.length]);
  if (options.has('check')) return undefined;
  const result = script.call(globalThis);
  if (options.has('print')) require('console').log(result);
}

module.exports = {
  evaluate,
  require: requireFor(place),
  module: place,
  exports: place.exports,
  __filename: ownName,
  __dirname: '.',
};
