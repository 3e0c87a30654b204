const { abortedBy, invalidType } = require('internal/errors');
const { nextTick } = require('internal/loop/ticks');
const { streamError } = require('internal/stream/base');

/**
 * Calls back once, when a stream has ended, failed or closed too soon. Gives a function that removes
 * its listeners.
 * @type {(stream: object, options: object | Function, callback?: (error?: Error) => void) => () => void}
 */
module.exports = function finished(stream, given, callback = given) {
  const options = typeof given === 'function' ? {} : { ...given };
  require('internal/validate').callback(callback, 'callback');
  if (typeof stream?.on !== 'function')
    throw invalidType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  const [input, output] = [stream._writableState, stream._readableState];
  const state = input ?? output;
  const isReadable = Boolean(output ?? (!input && stream.pipe && stream.pause));
  const isWritable = Boolean(input ?? (!output && stream.write));
  let awaitsEnd = (options.readable ?? isReadable) && !output?.endEmitted;
  let awaitsFinish = (options.writable ?? isWritable) && !input?.finished;
  // If it is about to close, the callback waits for that, so that its file is closed too.
  const willClose = () =>
    state?.autoDestroy &&
    state.emitClose &&
    !state.closeEmitted &&
    !stream._isStdio &&
    (options.readable ?? isReadable) === isReadable &&
    (options.writable ?? isWritable) === isWritable;

  let isOver = false;
  const report = (...error) => {
    if (isOver) return;
    isOver = true;
    callback.call(stream, ...error);
  };
  const check = () => !awaitsEnd && !awaitsFinish && !willClose() && report();
  const onClose = () => {
    const error = input?.errored || output?.errored;
    const isCut = (awaitsEnd && !(output?.ended && output.length === 0)) || awaitsFinish;
    if (error && typeof error === 'object') report(error);
    else if (isCut) report(streamError('ERR_STREAM_PREMATURE_CLOSE'));
    else report();
  };
  const listeners = Object.entries({
    end: () => ((awaitsEnd = false), check()),
    finish: () => ((awaitsFinish = false), check()),
    close: onClose,
    ...(options.error !== false && { error: report }),
  });
  const onAbort = () => report(abortedBy(options.signal));
  listeners.forEach(([name, listener]) => stream.on(name, listener));
  options.signal?.addEventListener('abort', onAbort);
  if (options.signal?.aborted) nextTick(onAbort);
  else if (state?.closed || (state?.errorEmitted && !willClose())) nextTick(onClose);
  else nextTick(check);
  return () => {
    isOver = true;
    listeners.forEach(([name, listener]) => stream.removeListener(name, listener));
    options.signal?.removeEventListener('abort', onAbort);
  };
};
