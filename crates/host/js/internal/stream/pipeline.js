// Joins streams, iterables and functions of iterables. The first failure destroys them all.

const { abortedBy, coded, describeType, missingArguments } = require('internal/errors');
const { nextTick } = require('internal/loop/ticks');
const { PassThrough } = require('internal/stream/duplex');
const finished = require('internal/stream/finished');
const Readable = require('internal/stream/readable');

/** @type {(value: unknown) => boolean} */
const isStream = (value) => typeof value?.on === 'function' && Boolean(value.pipe || value.write);
const isIterable = (value) => Boolean(value?.[Symbol.asyncIterator] || value?.[Symbol.iterator]);
const isCut = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

function iterableOf(source) {
  return isIterable(source) ? source : new Readable({ objectMode: true }).wrap(source);
}

/** @type {(stages: unknown[], callback: (error?: Error, result?: unknown) => void, options?: object) => object} */
function run(given, callback, options = {}) {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw missingArguments('streams');
  const controller = new (require('internal/web/abort').AbortController)();
  const unfinished = new Set();
  const isReadByFunction = new Set();
  let [failure, result] = [];

  function abort(error) {
    if (!failure || isCut(failure)) failure = error;
    for (const part of unfinished) if (!part._isStdio) part.destroy?.(failure);
    controller.abort();
  }
  const onAbort = () => abort(abortedBy(options.signal));

  function settle(part, error) {
    if (!unfinished.delete(part)) return;
    // A stage that stops reading early destroys its source with this, and that is no failure.
    if (error && (error.name !== 'AbortError' || !isReadByFunction.has(part))) abort(error);
    if (unfinished.size > 0) return;
    options.signal?.removeEventListener('abort', onAbort);
    nextTick(callback, failure, result);
  }

  function watch(stream, readable, writable) {
    unfinished.add(stream);
    finished(stream, { readable, writable }, (error) => settle(stream, error));
    return stream;
  }

  function feed(source, target, isLast) {
    const end = !(isLast && options.end === false) && !target._isStdio;
    const stream = isStream(source) ? source : watch(Readable.from(source), true, false);
    if (end || !isLast) watch(target, !isLast, true);
    else target.on('error', abort);
    stream.pipe(target, { end });
    return target;
  }

  function call(stage, source, index, isLast) {
    const context = { signal: controller.signal };
    if (isLast) isReadByFunction.add(source);
    const output = index === 0 ? stage(context) : stage(iterableOf(source), context);
    if (!isLast && (isIterable(output) || isStream(output)))
      return isStream(output) ? watch(output, true, false) : output;
    const sink = new PassThrough({ objectMode: true });
    if (isLast && isIterable(output)) return feed(output, sink, true).resume();
    if (!isLast || typeof output?.then !== 'function') {
      const message = `Expected AsyncIterable to be returned from stage ${index} but got ${describeType(output)}.`;
      throw coded(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
    }
    unfinished.add(output);
    output.then(
      (value) => {
        result = value;
        sink.end(value ?? undefined);
        settle(output);
      },
      (error) => settle(output, error),
    );
    return sink;
  }

  const last = stages.reduce((source, stage, index) => {
    const isLast = index === stages.length - 1;
    if (typeof stage === 'function') return call(stage, source, index, isLast);
    if (index > 0)
      return feed(
        source,
        stage.getWriter || stage.writable?.getWriter
          ? require('internal/stream/compose').duplexFrom(stage)
          : stage,
        isLast,
      );
    return isStream(stage) ? watch(stage, true, false) : stage;
  }, undefined);
  if (options.signal?.aborted) nextTick(onAbort);
  else options.signal?.addEventListener('abort', onAbort);
  return last;
}

module.exports = { isStream, run };
