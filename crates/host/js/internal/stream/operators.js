// `map`, `filter` and the like, on a readable stream. Each gives an async iterable or a promise.

const { abortedBy, coded } = require('internal/errors');
const validate = require('internal/validate');

/** @typedef {(item: unknown, context: { signal?: AbortSignal }) => unknown} Visit */
/** @typedef {{ signal?: AbortSignal, concurrency?: number }} Options */

async function* guarded(source, options) {
  for await (const item of source) {
    if (options?.signal?.aborted) throw abortedBy(options.signal);
    yield item;
  }
}

/** Gives each item with its result, in order, while up to `concurrency` are being worked on. */
function results(source, visit, options) {
  validate.callback(visit, 'fn');
  const most = validate.integer(options?.concurrency ?? 1, 'options.concurrency', 1);
  const context = {
    signal: options?.signal ?? new (require('internal/web/abort').AbortController)().signal,
  };
  return (async function* () {
    const running = [];
    for await (const item of guarded(source, options)) {
      running.push((async () => [item, await visit(item, context)])());
      running.at(-1).catch(() => {});
      if (running.length >= most) yield running.shift();
    }
    yield* running;
  })();
}

async function* select(pairs, choose) {
  for await (const [item, result] of pairs) yield* choose(item, result);
}

async function firstWhere(pairs, wanted) {
  for await (const pair of pairs) if (Boolean(pair[1]) === wanted) return pair;
  return undefined;
}

module.exports = {
  /** @type {(source: object, visit: Visit, options?: Options) => AsyncIterable<unknown>} */
  map: (source, visit, options) => select(results(source, visit, options), (_, result) => [result]),
  /** @type {(source: object, visit: Visit, options?: Options) => AsyncIterable<unknown>} */
  flatMap: (source, visit, options) =>
    select(results(source, visit, options), (_, result) => result),
  /** @type {(source: object, visit: Visit, options?: Options) => AsyncIterable<unknown>} */
  filter: (source, visit, options) =>
    select(results(source, visit, options), (item, isKept) => (isKept ? [item] : [])),
  /** @type {(source: object, visit: Visit, options?: Options) => Promise<unknown>} */
  find: async (source, visit, options) =>
    (await firstWhere(results(source, visit, options), true))?.[0],
  /** @type {(source: object, visit: Visit, options?: Options) => Promise<boolean>} */
  some: async (source, visit, options) =>
    Boolean(await firstWhere(results(source, visit, options), true)),
  /** @type {(source: object, visit: Visit, options?: Options) => Promise<boolean>} */
  every: async (source, visit, options) =>
    !(await firstWhere(results(source, visit, options), false)),
  /** @type {(source: object, visit: Visit, options?: Options) => Promise<void>} */
  forEach: async (source, visit, options) =>
    void (await firstWhere(results(source, visit, options))),
  /** @type {(source: object, options?: Options) => Promise<unknown[]>} */
  toArray: (source, options) => Array.fromAsync(guarded(source, options)),

  /** @type {(source: object, count: number, options?: Options) => AsyncIterable<unknown>} */
  async *take(source, count, options) {
    let left = count;
    for await (const item of guarded(source, options)) {
      if (left > 0) yield item;
      if (--left <= 0) return;
    }
  },

  /** @type {(source: object, count: number, options?: Options) => AsyncIterable<unknown>} */
  async *drop(source, count, options) {
    let left = count;
    for await (const item of guarded(source, options)) if (left-- <= 0) yield item;
  },

  /** @type {(source: object, combine: Function, initial?: unknown, options?: Options) => Promise<unknown>} */
  async reduce(source, combine, ...rest) {
    validate.callback(combine, 'reducer');
    const total = rest.slice(0, 1);
    for await (const item of guarded(source, rest[1])) {
      total[0] =
        total.length > 0 ? await combine(total[0], item, { signal: rest[1]?.signal }) : item;
    }
    if (total.length > 0) return total[0];
    throw coded(
      TypeError,
      'ERR_MISSING_ARGS',
      'Reduce of an empty stream requires an initial value',
    );
  },
};
