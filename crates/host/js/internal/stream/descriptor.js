// Feeds a stream from a pipe, a socket or a terminal.

const { Buffer } = require('buffer');
const { callError, describeErrno } = require('internal/errors');
const { Watcher } = require('internal/loop/tasks');

const scratch = new Uint8Array(64 * 1024);

/** @type {(errno: number) => boolean} */
const isTransient = (errno) => ['EAGAIN', 'EINTR'].includes(describeErrno(errno)[0]);

/**
 * What has arrived: null at the end, and undefined if there is nothing yet.
 * @type {(descriptor: number) => Buffer | Error | null | undefined}
 */
function readSome(descriptor) {
  const count = binding('fs').read(descriptor, scratch, 0, scratch.length);
  if (count > 0) return Buffer.from(scratch.subarray(0, count));
  // That is how a socket ends whose peer left something unread.
  if (count === 0 || describeErrno(count)[0] === 'ECONNRESET') return null;
  return isTransient(count) ? undefined : callError(count, 'read');
}

/**
 * Gives a watcher, which the stream begins whenever it wants more.
 * @type {(stream: object, descriptor: number) => Watcher}
 */
function startReading(stream, descriptor) {
  const watcher = new Watcher(descriptor, false, () => {
    const chunk = readSome(descriptor);
    if (chunk === undefined) return;
    watcher.cancel();
    if (chunk instanceof Error) stream.destroy(chunk);
    else stream.push(chunk);
  });
  return watcher;
}

module.exports = { isTransient, readSome, startReading };
