// Streams as iterables, and iterables as streams.

const { AbortError, invalidType } = require('internal/errors');
const { nextTick } = require('internal/loop/ticks');
const { streamError } = require('internal/stream/base');

/** @type {(stream: object, options?: { destroyOnReturn?: boolean }) => AsyncGenerator<unknown>} */
exports.iterate = async function* iterate(stream, options) {
  let wake;
  let outcome;
  const onReadable = () => wake?.();
  stream.on('readable', onReadable);
  const stopWatching = require('internal/stream/finished')(stream, { writable: false }, (error) => {
    outcome = { error };
    wake?.();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome?.error) throw outcome.error;
      else if (outcome) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    if (!outcome && options?.destroyOnReturn !== false) {
      stream.destroy(new AbortError());
    } else {
      stream.removeListener('readable', onReadable);
      stopWatching();
    }
  }
};

/** @type {(Class: Function, items: Iterable<unknown> | AsyncIterable<unknown>, options?: object) => object} */
exports.from = (Class, items, options) => {
  const isWhole =
    typeof items === 'string' || require('internal/buffer/class').Buffer.isBuffer(items);
  const isAsync = Boolean(items?.[Symbol.asyncIterator]);
  if (!isAsync && !items?.[Symbol.iterator]) throw invalidType('iterable', 'Iterable', items);
  const iterator = isAsync
    ? items[Symbol.asyncIterator]()
    : (isWhole ? [items] : items)[Symbol.iterator]();
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      for (let wantsMore = true; wantsMore;) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const item = typeof value?.then === 'function' ? await value : value;
        if (item === null) throw streamError('ERR_STREAM_NULL_VALUES');
        wantsMore = stream.push(item);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  async function close(error) {
    if (error && iterator.throw && (await iterator.throw(error)).done) return;
    await iterator.return?.();
  }

  const stream = new Class({
    objectMode: true,
    highWaterMark: isWhole ? undefined : 1,
    ...options,
  });
  stream._read = () => isPulling || pull();
  stream._destroy = (error, done) =>
    close(error).then(
      () => nextTick(done, error),
      (failure) => nextTick(done, failure || error),
    );
  return stream;
};
