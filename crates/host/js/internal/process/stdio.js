// `process.stdin`, `process.stdout` and `process.stderr`.

const openStreams = require('internal/process/open_streams');

const io = binding('io');

function create(descriptor) {
  if (io.isTerminal(descriptor)) {
    const { ReadStream, WriteStream } = require('tty');
    return descriptor === 0 ? new ReadStream(0) : new WriteStream(descriptor);
  }
  const Stream = require(descriptor === 0 ? 'internal/process/input' : 'internal/process/output');
  return new Stream(descriptor);
}

/** @type {(descriptor: 0 | 1 | 2) => object} */
module.exports = (descriptor) => (openStreams[descriptor] ??= create(descriptor));
