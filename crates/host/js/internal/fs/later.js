// Makes blocking work look asynchronous: it is done at once, and its result comes from the loop.

const { deliverLater } = require('internal/loop/tasks');

/** A wrong argument is thrown at the caller, and never passed to its callback. */
const isMisuse = (error) => /^ERR_(?:INVALID_(?:ARG|URL|FILE)|OUT_OF_RANGE)/.test(error?.code);

/** @type {(run: () => unknown, callback: Function, ...extras: unknown[]) => void} */
exports.callBack = (run, callback, ...extras) => {
  require('internal/validate').callback(callback, 'cb');
  let results;
  try {
    const result = run();
    results = result === undefined ? [null] : [null, result, ...extras];
  } catch (error) {
    if (isMisuse(error)) throw error;
    results = [error];
  }
  deliverLater(() => callback(...results));
};

/** @type {<T>(run: () => T) => Promise<T>} */
exports.promise = (run) =>
  new Promise((resolve, reject) => {
    exports.callBack(run, (error, result) => (error ? reject(error) : resolve(result)));
  });
