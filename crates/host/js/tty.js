const io = binding('io');

/** @type {(descriptor: number) => boolean} */
exports.isatty = (descriptor) =>
  Number.isInteger(descriptor) &&
  descriptor >= 0 &&
  descriptor < 2 ** 31 &&
  io.isTerminal(descriptor);

require('internal/lazy')(exports, {
  ReadStream: () => require('internal/tty/streams').ReadStream,
  WriteStream: () => require('internal/tty/streams').WriteStream,
});
