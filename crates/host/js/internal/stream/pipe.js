// Passes a readable stream's data to others, and pauses it while any of them is full.

const { nextTick } = require('internal/loop/ticks');
const { fail } = require('internal/stream/base');

/** The targets that each source is waiting for. */
const fullTargets = new WeakMap();

/** @type {<T>(source: object, target: T, options?: { end?: boolean }) => T} */
exports.pipe = (source, target, options) => {
  const state = source._readableState;
  if (!fullTargets.has(source)) fullTargets.set(source, new Set());
  const full = fullTargets.get(source);
  const stop = () => source.unpipe(target);
  const end = options?.end === false || target._isStdio ? stop : () => target.end();
  const wait = () => {
    if (state.pipes.includes(target)) full.add(target);
    if (full.size > 0) source.pause();
  };
  const onDrain = () =>
    full.delete(target) && full.size === 0 && source.listenerCount('data') > 0 && source.resume();
  const onData = (chunk) => {
    try {
      if (target.write(chunk) === false) wait();
    } catch (error) {
      target.destroy(error);
    }
  };
  const onError = (error) => {
    stop();
    target.removeListener('error', onError);
    if (target.listenerCount('error') > 0) return;
    if (target._writableState && !target._writableState.errorEmitted) fail(target, error);
    else target.emit('error', error);
  };
  const onUnpipe = (from) => {
    if (from !== source) return;
    listeners.forEach(([emitter, name, listener]) => emitter.removeListener(name, listener));
    onDrain();
  };
  const listeners = [
    [source, 'end', end],
    [source, 'data', onData],
    [target, 'unpipe', onUnpipe],
    [target, 'drain', onDrain],
    [target, 'close', stop],
    [target, 'finish', stop],
    [target, 'error', onError],
  ];
  state.pipes.push(target);
  for (const [emitter, name, listener] of listeners) {
    // A standard stream with no listener for errors ends the program quietly when its reader has gone.
    if (name !== 'error') emitter.on(name, listener);
    else if (!target._isStdio)
      (emitter.prependListener ?? emitter.on).call(emitter, name, listener);
  }
  if (state.endEmitted) nextTick(end);
  target.emit('pipe', source);
  if (target.writableNeedDrain === true) wait();
  else if (!state.flowing) source.resume();
  return target;
};

/** @type {<T>(source: T, target?: object) => T} */
exports.unpipe = (source, target) => {
  const { pipes } = source._readableState;
  if (target && !pipes.includes(target)) return source;
  const removed = target ? pipes.splice(pipes.indexOf(target), 1) : pipes.splice(0);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit('unpipe', source, { hasUnpiped: false });
  return source;
};
