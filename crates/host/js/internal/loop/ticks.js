// What runs between tasks: `process.nextTick` callbacks, and then the engine's jobs.

const context = require('internal/loop/context');
const Queue = require('internal/queue');

const loop = binding('loop');
const ticks = new Queue();

function runTicks() {
  while (ticks.length > 0) {
    const tick = ticks.shift();
    context.enter(tick.context);
    tick.callback.apply(undefined, tick.values);
  }
  context.enter(context.NONE);
}

function check(callback) {
  if (typeof callback !== 'function') require('internal/validate').callback(callback, 'callback');
}

/** @type {(callback: Function, ...values: unknown[]) => void} */
exports.nextTick = function nextTick(callback, ...values) {
  check(callback);
  if (ticks.length === 0) loop.requestTicks(runTicks);
  ticks.push({ callback, values, context: context.current() });
};

/** @type {(callback: () => void) => void} */
exports.queueMicrotask = function queueMicrotask(callback) {
  check(callback);
  loop.queueJob(callback);
};
