const io = binding('io');

/**
 * Writes all of it before it returns. A reader that has gone ends the program quietly, and any other
 * failure ends it with a message, unless there is a function to take the error.
 * @type {(descriptor: number, data: string | Uint8Array, onError?: (error: Error) => void) => void}
 */
module.exports = function print(descriptor, data, onError) {
  const failure = io.print(descriptor, data);
  if (failure === undefined) return;
  const { callError, describeErrno } = require('internal/errors');
  if (onError) return onError(callError(failure, 'write'));
  const [code, description] = describeErrno(failure);
  if (code !== 'EPIPE') io.print(2, `upshift: cannot write the output: ${description}\n`);
  require('process').exit(code === 'EPIPE' ? undefined : 1);
};
