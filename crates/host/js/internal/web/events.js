// `Event` and `EventTarget`. There is no tree, so an event only ever reaches its target.

const defineInterface = require('internal/web/interface');

const errors = () => require('internal/errors');
const AT_TARGET = 2;

/** Runs the listeners of an event with its fields set, which only `Event` can do. */
let dispatch;

class Event {
  #type;
  #options;
  #timeStamp = binding('process').now();
  #target = null;
  #isDispatching = false;
  #isPrevented = false;
  #isStopped = false;
  #isHalted = false;

  /** @type {(type: string, options?: { bubbles?: boolean, cancelable?: boolean, composed?: boolean }) => Event} */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw errors().missingArguments('type');
    this.#type = `${type}`;
    this.#options = {
      bubbles: options?.bubbles,
      cancelable: options?.cancelable,
      composed: options?.composed,
    };
  }

  static {
    dispatch = (event, target, calls) => {
      if (event.#isDispatching) {
        throw errors().coded(
          Error,
          'ERR_EVENT_RECURSION',
          `The event "${event.type}" is already being dispatched`,
        );
      }
      [event.#target, event.#isDispatching] = [target, true];
      for (const call of calls) if (!event.#isHalted) call();
      event.#isDispatching = false;
    };
  }

  get type() {
    return this.#type;
  }
  get bubbles() {
    return Boolean(this.#options.bubbles);
  }
  get cancelable() {
    return Boolean(this.#options.cancelable);
  }
  get composed() {
    return Boolean(this.#options.composed);
  }
  get timeStamp() {
    return this.#timeStamp;
  }
  get target() {
    return this.#target;
  }
  get srcElement() {
    return this.#target;
  }
  get currentTarget() {
    return this.#isDispatching ? this.#target : null;
  }
  get eventPhase() {
    return this.#isDispatching ? AT_TARGET : 0;
  }
  get defaultPrevented() {
    return this.#isPrevented;
  }
  get returnValue() {
    return !this.#isPrevented;
  }
  get cancelBubble() {
    return this.#isStopped;
  }
  get isTrusted() {
    return false;
  }

  composedPath() {
    return this.#isDispatching ? [this.#target] : [];
  }

  preventDefault() {
    this.#isPrevented = this.cancelable;
  }

  stopPropagation() {
    this.#isStopped = true;
  }

  stopImmediatePropagation() {
    this.#isStopped = this.#isHalted = true;
  }
}

Object.assign(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  /** @type {(type: string, options?: { detail?: unknown }) => CustomEvent} */
  constructor(type, options = undefined) {
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

/** A listener's failure is an uncaught exception, and does not stop the others. */
function report(error) {
  require('internal/loop/ticks').nextTick(() => {
    throw error;
  });
}

const capturesBy = (options) => Boolean(typeof options === 'object' ? options?.capture : options);

class EventTarget {
  /** A set of entries for each type of event. */
  #listeners = new Map();

  static {
    /** @type {(target: EventTarget, type: string) => unknown[]} */
    exports.listenersOf = (target, type) =>
      Array.from(target.#listeners.get(type) ?? [], (entry) => entry.listener);
  }

  #find(type, listener, options) {
    const captures = capturesBy(options);
    return this.#listeners
      .get(`${type}`)
      ?.values()
      .find((entry) => entry.listener === listener && entry.captures === captures);
  }

  /** @type {(type: string, listener: Function | { handleEvent: Function }, options?: boolean | object) => void} */
  addEventListener(type, listener, options = undefined) {
    if (arguments.length < 2) throw errors().missingArguments('type', 'listener');
    if (listener == null || options?.signal?.aborted || this.#find(type, listener, options)) return;
    if (Object(listener) !== listener)
      throw errors().invalidType('listener', 'EventListener', listener);
    const entries = this.#listeners.get(`${type}`) ?? new Set();
    const entry = { listener, captures: capturesBy(options), once: options?.once };
    this.#listeners.set(`${type}`, entries.add(entry));
    options?.signal?.addEventListener('abort', () => entries.delete(entry), { once: true });
  }

  /** @type {(type: string, listener: Function | object, options?: boolean | object) => void} */
  removeEventListener(type, listener, options = undefined) {
    this.#listeners.get(`${type}`)?.delete(this.#find(type, listener, options));
  }

  /** @type {(event: Event) => boolean} */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw errors().invalidType('event', 'Event', event);
    const entries = this.#listeners.get(event.type) ?? new Set();
    dispatch(
      event,
      this,
      Array.from(entries, (entry) => () => {
        if (!entries.has(entry)) return;
        if (entry.once) entries.delete(entry);
        const { listener } = entry;
        try {
          const result =
            typeof listener === 'function'
              ? listener.call(this, event)
              : listener.handleEvent?.(event);
          result?.then?.(undefined, report);
        } catch (error) {
          report(error);
        }
      }),
    );
    return !event.defaultPrevented;
  }
}

/**
 * Adds a property such as `onabort`, which holds one listener.
 * @type {(Class: Function, type: string) => void}
 */
exports.defineHandler = (Class, type) => {
  const handlers = new WeakMap();
  Object.defineProperty(Class.prototype, `on${type}`, {
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (!handlers.has(this))
        this.addEventListener(type, (event) => handlers.get(this)?.call(this, event));
      handlers.set(this, typeof handler === 'function' ? handler : null);
    },
    enumerable: true,
    configurable: true,
  });
};

exports.Event = defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
exports.CustomEvent = defineInterface(CustomEvent);
exports.EventTarget = defineInterface(EventTarget);
