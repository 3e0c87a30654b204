// Named channels for messages within the program. Upshift itself publishes on none.

const { nextTick } = require('internal/loop/ticks');
const validate = require('internal/validate');

const STAGES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
const channels = new Map();

class Channel {
  #subscribers = [];
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length + this.#stores.size > 0;
  }

  /** @type {(subscriber: (message: unknown, name: string | symbol) => void) => void} */
  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, validate.callback(subscriber, 'subscription')];
  }

  /** @type {(subscriber: Function) => boolean} */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @type {(message: unknown) => void} */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        nextTick(() => {
          throw error;
        });
      }
    }
  }

  /** @type {(storage: object, transform?: (message: unknown) => unknown) => void} */
  bindStore(storage, transform = (message) => message) {
    this.#stores.set(storage, transform);
  }

  /** @type {(storage: object) => boolean} */
  unbindStore(storage) {
    return this.#stores.delete(storage);
  }

  /** @type {(message: unknown, run: Function, receiver?: unknown, ...values: unknown[]) => unknown} */
  runStores(message, run, receiver, ...values) {
    const innermost = () => {
      this.publish(message);
      return run.apply(receiver, values);
    };
    return this.#stores.entries().reduce(
      (inner, [storage, transform]) =>
        () =>
          storage.run(transform(message), inner),
      innermost,
    )();
  }
}

/** @type {(name: string | symbol) => Channel} */
function channel(name) {
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return channels.get(name);
}

class TracingChannel {
  /** @param {string | Record<string, Channel>} source */
  constructor(source) {
    for (const stage of STAGES)
      this[stage] =
        typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : source[stage];
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  /** @type {(subscribers: Record<string, Function>) => void} */
  subscribe(subscribers) {
    for (const stage of STAGES) if (subscribers[stage]) this[stage].subscribe(subscribers[stage]);
  }

  /** @type {(subscribers: Record<string, Function>) => boolean} */
  unsubscribe(subscribers) {
    return !STAGES.map(
      (stage) => !subscribers[stage] || this[stage].unsubscribe(subscribers[stage]),
    ).includes(false);
  }

  #trace(context, run) {
    return this.start.runStores(context, () => {
      try {
        return run();
      } catch (error) {
        this.error.publish(Object.assign(context, { error }));
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  #resume(context, outcome, run) {
    Object.assign(context, outcome);
    if ('error' in outcome) this.error.publish(context);
    try {
      return this.asyncStart.runStores(context, run);
    } finally {
      this.asyncEnd.publish(context);
    }
  }

  /** @type {(run: Function, context?: object, receiver?: unknown, ...values: unknown[]) => unknown} */
  traceSync(run, context = {}, receiver = undefined, ...values) {
    return this.#trace(context, () => (context.result = run.apply(receiver, values)));
  }

  /** @type {(run: Function, context?: object, receiver?: unknown, ...values: unknown[]) => Promise<unknown>} */
  tracePromise(run, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return run.apply(receiver, values);
    return this.#trace(context, () =>
      Promise.resolve(run.apply(receiver, values)).then(
        (result) => this.#resume(context, { result }, () => result),
        (error) => this.#resume(context, { error }, () => Promise.reject(error)),
      ),
    );
  }

  /** @type {(run: Function, position?: number, context?: object, receiver?: unknown, ...values: unknown[]) => unknown} */
  traceCallback(run, position = -1, context = {}, receiver = undefined, ...values) {
    const callback = validate.callback(values.at(position), 'callback');
    const traced = (...results) =>
      this.#resume(context, results[0] ? { error: results[0] } : { result: results[1] }, () =>
        callback(...results),
      );
    return this.#trace(context, () => run.apply(receiver, values.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  /** @type {(name: string | symbol) => boolean} */
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  /** @type {(name: string | symbol, subscriber: Function) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @type {(name: string | symbol, subscriber: Function) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  /** @type {(source: string | Record<string, Channel>) => TracingChannel} */
  tracingChannel: (source) => new TracingChannel(source),
};
