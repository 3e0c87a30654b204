// Exceptions and rejections that nothing has caught.

const options = require('internal/options');
const process = require('process');

/** @typedef {[name: string, line: number, column: number, excerpt: string]} Place */

function describe(value) {
  try {
    const text = require('internal/inspect/inspect').inspect(value, { depth: 5 });
    return Error.isError(value) || value instanceof Error ? text : `Uncaught ${text}`;
  } catch {
    return Object.prototype.toString.call(value);
  }
}

function heading(place) {
  if (!place || place[0].startsWith('node:')) return '';
  const origin =
    process.sourceMapsEnabled && require('internal/modules/source_maps').originOf(...place);
  return origin ? `${origin}\n\n` : place[3];
}

function fail(error, place, isFromPromise) {
  if (process._fatalException(error, isFromPromise)) return;
  const wasExiting = process._exiting;
  process._exiting = true;
  process.exitCode = 1;
  try {
    if (!wasExiting) process.emit('exit', 1);
  } finally {
    binding('io').print(2, `${heading(place)}${describe(error)}\n`);
  }
  process.reallyExit(process.exitCode ?? 1);
}

/** @type {(error: unknown, place?: Place) => void} */
exports.uncaught = (error, place) => fail(error, place, false);

/**
 * Tells the program of a promise that has got a handler after all.
 * @type {(reason: unknown, place: Place | undefined, promise: Promise<unknown>) => void}
 */
exports.handled = (_, __, promise) => void process.emit('rejectionHandled', promise);

/** @type {(reason: unknown, place: Place | undefined, promise: Promise<unknown>) => void} */
exports.unhandled = (reason, place, promise) => {
  if (process.listenerCount('rejectionHandled') > 0) binding('loop').watchForHandler(promise);
  if (process.emit('unhandledRejection', reason, promise)) return;
  if (options.has('ignore-unhandled-promises')) return;
  if (Object(reason) === reason && Object.hasOwn(reason, 'stack')) return fail(reason, place, true);
  const shown =
    typeof reason === 'string' ? reason : require('internal/inspect/inspect').inspect(reason);
  const error = new Error(
    `A promise was rejected, and nothing handled it. The reason was "${shown}".`,
  );
  Object.assign(error, { name: 'UnhandledPromiseRejection', code: 'ERR_UNHANDLED_REJECTION' });
  error.stack = `${error}`;
  fail(error, undefined, true);
};
