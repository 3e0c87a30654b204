const { abortedBy } = require('internal/errors');

/** @type {<T>(signal: AbortSignal, stream: T) => T} */
module.exports = function addAbortSignal(signal, stream) {
  const abort = () => stream.destroy(abortedBy(signal));
  if (require('internal/validate').signal(signal ?? null, 'signal').aborted) {
    abort();
  } else {
    signal.addEventListener('abort', abort);
    stream.once('close', () => signal.removeEventListener('abort', abort));
  }
  return stream;
};
