// TypeScript without its types. Every line and column stays where it was.

const { coded, unsupported } = require('internal/errors');

const { stripTypes } = binding('modules');

/** @type {(source: string, filename: string) => string} */
function strip(source, filename) {
  if (!stripTypes) throw unsupported('TypeScript in this build');
  const [code, problem] = stripTypes(source);
  if (!problem) return code;
  const [isValid, message, offset] = problem;
  const kind = isValid ? 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' : 'ERR_INVALID_TYPESCRIPT_SYNTAX';
  const error = coded(SyntaxError, kind, message);
  const lines = source.slice(0, offset).split('\n');
  const place = `${filename || '<anonymous>'}:${lines.length}:${lines.at(-1).length + 1}`;
  error.stack = `${error}\n    at ${place}`;
  throw error;
}

/** @type {(source: string, filename: string) => string} */
function stripFile(source, filename) {
  if (filename.includes('/node_modules/')) {
    const message = `Stripping types is currently unsupported for files under node_modules, for "${filename}"`;
    throw coded(Error, 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING', message);
  }
  return strip(source, filename);
}

module.exports = { strip, stripFile };
