// One duplex stream out of other things.

const { invalidType, missingArguments } = require('internal/errors');
const { Duplex, PassThrough } = require('internal/stream/duplex');
const finished = require('internal/stream/finished');
const { isStream, run } = require('internal/stream/pipeline');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');

/** Writes go to `input`, and reads come from `output`. Either may be absent. */
function join(input, output, inner = []) {
  const whole = new Duplex({
    writable: Boolean(input),
    readable: Boolean(output),
    writableObjectMode: input?.writableObjectMode,
    readableObjectMode: output?.readableObjectMode,
    write: (chunk, encoding, done) =>
      input.write(chunk, encoding) ? done() : input.once('drain', done),
    final(done) {
      finished(output ? input : (inner.at(-1) ?? input), { readable: false }, done);
      input.end();
    },
    read: () => output.resume(),
    destroy(error, done) {
      for (const part of [input, output, ...inner]) part?.destroy(error);
      done(error);
    },
  });
  output
    ?.pause()
    .on('data', (chunk) => whole.push(chunk) || output.pause())
    .on('end', () => whole.push(null));
  for (const part of [input, output]) part?.on('error', (error) => whole.destroy(error));
  return whole;
}

function fromFunction(transform) {
  const input = new PassThrough({ objectMode: true });
  const output = transform(input.iterator(), {
    signal: new (require('internal/web/abort').AbortController)().signal,
  });
  if (typeof output?.then !== 'function') return join(input, Readable.from(output));
  const whole = join(input, undefined);
  output.catch((error) => whole.destroy(error));
  whole._final = (done) => output.then(() => done(), done, input.end());
  return whole;
}

/** @type {(source: unknown) => Duplex} */
function duplexFrom(source) {
  if (source instanceof Duplex) return source;
  if (typeof source === 'function') return fromFunction(source);
  if (isStream(source)) return join(source.write && source, source.read && source);
  if (source?.[Symbol.iterator] || source?.[Symbol.asyncIterator])
    return join(undefined, Readable.from(source));
  if (typeof source?.then === 'function') return join(undefined, Readable.from([source]));
  if (source?.getWriter) return duplexFrom({ writable: source });
  if (source?.readable || source?.writable) {
    const { readable, writable } = source;
    return join(
      writable?.getWriter ? Writable.fromWeb(writable) : writable,
      readable?.getReader ? Readable.fromWeb(readable) : readable,
    );
  }
  throw invalidType('body', ['Stream', 'Iterable', 'AsyncIterable', 'Function', 'Promise'], source);
}

/** @type {(...stages: unknown[]) => Duplex} */
function compose(...stages) {
  if (stages.length === 0) throw missingArguments('streams');
  if (stages.length === 1) return duplexFrom(stages[0]);
  const streams = stages.map((stage) => (isStream(stage) ? stage : duplexFrom(stage)));
  const whole = join(
    streams[0].writable ? streams[0] : undefined,
    streams.at(-1).readable ? streams.at(-1) : undefined,
    streams,
  );
  run(streams, (error) => error && whole.destroy(error));
  return whole;
}

/** @type {(options?: object) => [Duplex, Duplex]} */
function duplexPair(options) {
  const [there, back] = [new PassThrough(options), new PassThrough(options)];
  return [join(there, back), join(back, there)];
}

module.exports = { compose, duplexFrom, duplexPair };
