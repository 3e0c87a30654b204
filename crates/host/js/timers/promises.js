const { abortedBy } = require('internal/errors');
const { Task } = require('internal/loop/tasks');
const validate = require('internal/validate');

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

const delayOf = (delay) => (delay >= 1 && delay < 2 ** 31 ? Math.trunc(delay) : 1);

function wait(schedule, value, options = {}) {
  return new Promise((resolve, reject) => {
    const { signal, ref = true } = validate.object(options, 'options');
    if (validate.signal(signal)?.aborted) throw abortedBy(signal);
    const abort = () => {
      task.cancel();
      reject(abortedBy(signal));
    };
    const task = new Task(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    task.setReferenced(validate.boolean(ref, 'options.ref'));
    schedule(task);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/** @type {<T>(delay?: number, value?: T, options?: Options) => Promise<T>} */
function setTimeout(delay, value, options) {
  return wait((task) => task.runAfter(delayOf(delay)), value, options);
}

/** @type {<T>(value?: T, options?: Options) => Promise<T>} */
function setImmediate(value, options) {
  return wait((task) => task.runImmediately(), value, options);
}

/** @type {<T>(delay?: number, value?: T, options?: Options) => AsyncGenerator<T>} */
async function* setInterval(delay, value, options) {
  const period = delayOf(delay);
  for (let from = binding('process').now(); ; from += period) {
    yield await wait((task) => task.runAfter(period, from), value, options);
  }
}

const scheduler = {
  /** @type {(delay: number, options?: Options) => Promise<void>} */
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
