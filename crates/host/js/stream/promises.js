const { isStream, run } = require('internal/stream/pipeline');

const isStage = (value) =>
  typeof value !== 'object' ||
  isStream(value) ||
  Boolean(value?.[Symbol.iterator] || value?.[Symbol.asyncIterator]);

/** @type {(...stagesAndOptions: unknown[]) => Promise<unknown>} */
exports.pipeline = (...stages) =>
  new Promise((resolve, reject) => {
    const options = isStage(stages.at(-1)) ? {} : { ...stages.pop() };
    run(stages, (error, result) => (error ? reject(error) : resolve(result)), options);
  });

/** @type {(stream: object, options?: object) => Promise<void>} */
exports.finished = (stream, options) =>
  new Promise((resolve, reject) => {
    const stop = require('internal/stream/finished')(stream, { ...options }, (error) => {
      if (options?.cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
