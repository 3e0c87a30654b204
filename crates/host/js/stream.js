const { Stream, highWaterMarks } = require('internal/stream/base');
const finished = require('internal/stream/finished');
const validate = require('internal/validate');

const composing = () => require('internal/stream/compose');
const markOf = (objectMode) => (objectMode ? 'objects' : 'bytes');

/** @type {(...stagesAndCallback: unknown[]) => object} */
function pipeline(...stages) {
  const callback = validate.callback(stages.pop(), 'streams[stream.length - 1]');
  return require('internal/stream/pipeline').run(stages, callback);
}

for (const start of [finished, pipeline]) {
  const get = () => require('stream/promises')[start.name];
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), {
    get,
    enumerable: true,
  });
}

module.exports = Object.assign(Stream, require('internal/stream/duplex'), {
  Stream,
  Readable: require('internal/stream/readable'),
  Writable: require('internal/stream/writable'),
  addAbortSignal: require('internal/stream/abort'),
  finished,
  pipeline,
  /** @type {(...stages: unknown[]) => object} */
  compose: (...stages) => composing().compose(...stages),
  /** @type {(options?: object) => object[]} */
  duplexPair: (options) => composing().duplexPair(options),
  /** @type {(stream: object, error?: Error) => void} */
  destroy: (stream, error) => void stream.destroy(error),
  /** @type {(objectMode: boolean) => number} */
  getDefaultHighWaterMark: (objectMode) => highWaterMarks[markOf(objectMode)],
  /** @type {(objectMode: boolean, size: number) => void} */
  setDefaultHighWaterMark: (objectMode, size) =>
    void (highWaterMarks[markOf(objectMode)] = validate.integer(size, 'value')),
  /** @type {(stream: object) => boolean | null} */
  isReadable: (stream) => stream?.readable ?? null,
  /** @type {(stream: object) => boolean | null} */
  isWritable: (stream) => stream?.writable ?? null,
  /** @type {(stream: object) => boolean | null} */
  isDestroyed: (stream) => stream?.destroyed ?? null,
  /** @type {(stream: object) => boolean} */
  isErrored: (stream) => Boolean(stream?.errored),
  /** @type {(stream: object) => boolean} */
  isDisturbed: (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted),
});

require('internal/lazy')(Stream, { promises: () => require('stream/promises') });
