const { invalidType } = require('internal/errors');
const options = require('internal/options');
const process = require('process');

function print(warning) {
  if (options.has('no-warnings') || process.env.NODE_NO_WARNINGS === '1') return;
  const code = warning.code ? `[${warning.code}] ` : '';
  const detail = typeof warning.detail === 'string' ? `\n${warning.detail}` : '';
  require('console').error('%s', `(upshift:${process.pid}) ${code}${warning}${detail}`);
}

function create(message, { type, code, detail, ctor }) {
  const warning = new Error(message);
  warning.name = String(type || 'Warning');
  if (typeof code === 'string') warning.code = code;
  if (typeof detail === 'string') warning.detail = detail;
  Error.captureStackTrace(warning, typeof ctor === 'function' ? ctor : process.emitWarning);
  return warning;
}

/** @type {(message: string | Error, type?: string | object, code?: string) => void} */
exports.emitWarning = (message, type, code) => {
  if (typeof message !== 'string' && !(message instanceof Error)) {
    throw invalidType('warning', ['Error', 'string'], message);
  }
  const details =
    typeof type === 'object' ? { ...type } : { type: typeof type === 'string' && type, code };
  const warning = typeof message === 'string' ? create(message, details) : message;
  if (warning.name === 'DeprecationWarning' && process.noDeprecation) return;
  process.nextTick(() => {
    if (warning.name === 'DeprecationWarning' && process.throwDeprecation) throw warning;
    print(warning);
    process.emit('warning', warning);
  });
};
