const context = require('internal/loop/context');
const { unsupportedFunctions } = require('internal/unsupported');
const validate = require('internal/validate');

// A context is a map from each storage to its store. It never changes, so callbacks can share it.

function runIn(wanted, callback, receiver, values) {
  const outer = context.current();
  context.enter(wanted);
  try {
    return callback.apply(receiver, values);
  } finally {
    context.enter(outer);
  }
}

let lastId = 1;

class AsyncResource {
  #context = context.current();
  #id = ++lastId;

  /** @param {string} type */
  constructor(type) {
    validate.string(type, 'type');
  }

  /** @type {(callback: Function, type?: string, receiver?: unknown) => Function} */
  static bind(callback, type, receiver) {
    return new AsyncResource(type || 'bound').bind(callback, receiver);
  }

  /** @type {(callback: Function, receiver?: unknown) => Function} */
  bind(callback, receiver) {
    const wanted = this.#context;
    function bound(...values) {
      return runIn(wanted, callback, receiver ?? this, values);
    }
    return Object.defineProperty(bound, 'length', {
      value: validate.callback(callback, 'fn').length,
    });
  }

  /** @type {(callback: Function, receiver?: unknown, ...values: unknown[]) => unknown} */
  runInAsyncScope(callback, receiver, ...values) {
    return runIn(this.#context, callback, receiver, values);
  }

  asyncId() {
    return this.#id;
  }

  /** It only tells hooks, and there are none. */
  emitDestroy() {
    return this;
  }
}

class AsyncLocalStorage {
  /** Disabling takes a new key, which leaves behind the stores of all contexts. */
  #key = {};
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: string }} [options] */
  constructor(options = {}) {
    this.#defaultValue = validate.object(options, 'options').defaultValue;
    this.#name = `${options.name ?? ''}`;
  }

  /** @type {(callback: Function) => Function} */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  /** @type {() => (callback: Function, ...values: unknown[]) => unknown} */
  static snapshot() {
    return AsyncResource.bind((callback, ...values) => callback(...values));
  }

  get name() {
    return this.#name;
  }

  #with(store) {
    return new Map(context.current() || undefined).set(this.#key, store);
  }

  getStore() {
    const stores = context.current();
    return stores && stores.has(this.#key) ? stores.get(this.#key) : this.#defaultValue;
  }

  /** @type {(store: unknown, callback: Function, ...values: unknown[]) => unknown} */
  run(store, callback, ...values) {
    return runIn(this.#with(store), callback, null, values);
  }

  /** @type {(callback: Function, ...values: unknown[]) => unknown} */
  exit(callback, ...values) {
    return this.run(undefined, callback, ...values);
  }

  /** @type {(store: unknown) => void} */
  enterWith(store) {
    context.enter(this.#with(store));
  }

  /** @type {(store: unknown) => Disposable} */
  withScope(store) {
    const earlier = this.getStore();
    const dispose = () => this.enterWith(earlier);
    this.enterWith(store);
    return { dispose, [Symbol.dispose]: dispose };
  }

  disable() {
    this.#key = {};
  }
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  ...unsupportedFunctions(
    'async_hooks',
    'createHook executionAsyncId executionAsyncResource triggerAsyncId',
  ),
};
