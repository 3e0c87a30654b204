const validate = require('internal/validate');

const errors = () => require('internal/errors');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
/** Unused here, but Node shows it whenever an emitter is printed. */
const shapeMode = Symbol('shapeMode');
const capturesRejections = Symbol('kCapture');

// A function, and not a class, because programs call it on objects of their own. Libraries also
// read `_events`, which has a function or an array of them for each event.
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function (options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = Object.create(null);
    this._eventsCount = 0;
  }
  this._maxListeners ||= undefined;
  this[shapeMode] = false;
  this[capturesRejections] = options?.captureRejections ?? EventEmitter.captureRejections;
};

function rawListeners(emitter, name) {
  const held = emitter._events?.[name];
  if (held === undefined) return [];
  return typeof held === 'function' ? [held] : held;
}

/** Arrays of listeners are replaced when they shrink, so `emit` needs no copy of one. */
function store(emitter, name, listeners) {
  const events = emitter._events;
  emitter._eventsCount += Number(listeners.length > 0) - Number(events[name] !== undefined);
  if (listeners.length === 0) delete events[name];
  else events[name] = listeners.length === 1 ? listeners[0] : listeners;
}

function warnOfLeak(emitter, name, count, limit) {
  const owner = require('internal/inspect/inspect').inspect(emitter, { depth: -1 });
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(name)} listeners added to ` +
      `${owner}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type: name, count });
  require('process').emitWarning(warning);
}

function add(emitter, name, listener, goesFirst) {
  validate.callback(listener, 'listener');
  if (emitter._events === undefined) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  }
  if (emitter._events.newListener) emitter.emit('newListener', name, listener.listener ?? listener);
  let listeners = rawListeners(emitter, name);
  if (goesFirst) listeners = Object.assign([listener, ...listeners], { warned: listeners.warned });
  else listeners.push(listener);
  store(emitter, name, listeners);
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && listeners.length > limit && !listeners.warned) {
    listeners.warned = true;
    warnOfLeak(emitter, name, listeners.length, limit);
  }
  return emitter;
}

function onlyOnce(emitter, name, listener) {
  validate.callback(listener, 'listener');
  let hasRun = false;
  const wrapper = (...values) => {
    if (hasRun) return undefined;
    hasRun = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, values);
  };
  wrapper.listener = listener;
  return wrapper;
}

function unhandled(value) {
  if (value instanceof Error) return value;
  const message = `Unhandled error. (${require('internal/inspect/inspect').inspect(value)})`;
  return errors().coded(Error, 'ERR_UNHANDLED_ERROR', message, { context: value });
}

function captureRejection(emitter, promise, name, values) {
  promise.then(undefined, (error) =>
    require('internal/loop/ticks').nextTick(() => {
      if (emitter[captureRejectionSymbol]) emitter[captureRejectionSymbol](error, name, ...values);
      else emitter.emit('error', error);
    }),
  );
}

const methods = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  setMaxListeners(limit) {
    if (!(validate.number(limit, 'setMaxListeners') >= 0)) {
      throw errors().outOfRange('setMaxListeners', '>= 0', limit);
    }
    this._maxListeners = limit;
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
  emit(name, ...values) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...values);
    const held = this._events?.[name];
    if (held === undefined) {
      if (name === 'error') throw unhandled(values[0]);
      return false;
    }
    const isAlone = typeof held === 'function';
    for (let index = 0, count = isAlone ? 1 : held.length; index < count; index++) {
      const result = (isAlone ? held : held[index]).apply(this, values);
      if (this[capturesRejections] && name !== 'error' && typeof result?.then === 'function') {
        captureRejection(this, result, name, values);
      }
    }
    return true;
  },
  addListener(name, listener) {
    return add(this, name, listener, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  once(name, listener) {
    this.on(name, onlyOnce(this, name, listener));
    return this;
  },
  prependOnceListener(name, listener) {
    this.prependListener(name, onlyOnce(this, name, listener));
    return this;
  },
  removeListener(name, listener) {
    validate.callback(listener, 'listener');
    const listeners = rawListeners(this, name);
    const index = listeners.findLastIndex(
      (each) => each === listener || each.listener === listener,
    );
    if (index < 0) return this;
    store(this, name, Object.assign(listeners.toSpliced(index, 1), { warned: listeners.warned }));
    if (this._events.removeListener) {
      this.emit('removeListener', name, listeners[index].listener ?? listener);
    }
    return this;
  },
  removeAllListeners(...names) {
    const others = () => this.eventNames().filter((name) => name !== 'removeListener');
    for (const name of names.length > 0 ? [names[0]] : [...others(), 'removeListener']) {
      const listeners = rawListeners(this, name);
      if (this._events?.removeListener) {
        listeners.toReversed().forEach((listener) => this.removeListener(name, listener));
      } else if (listeners.length > 0) {
        store(this, name, []);
      }
    }
    return this;
  },
  listeners(name) {
    return rawListeners(this, name).map((each) => each.listener ?? each);
  },
  rawListeners(name) {
    return [...rawListeners(this, name)];
  },
  listenerCount(name, listener) {
    const all = rawListeners(this, name);
    return (listener ? all.filter((each) => (each.listener ?? each) === listener) : all).length;
  },
  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
};
Object.assign(EventEmitter.prototype, methods, {
  on: methods.addListener,
  off: methods.removeListener,
});

/** Listens to an emitter or an `EventTarget`, and gives a function that stops. */
function listen(source, name, listener) {
  if (typeof source?.on === 'function') {
    source.on(name, listener);
    return () => source.removeListener(name, listener);
  }
  if (typeof source?.addEventListener !== 'function') {
    throw errors().invalidType('emitter', 'EventEmitter', source);
  }
  source.addEventListener(name, listener);
  return () => source.removeEventListener(name, listener);
}

/** Listens for an event and for the two ways of failing, and gives a function that stops. */
function watch(source, name, signal, onEvent, onFailure) {
  if (validate.signal(signal)?.aborted) throw errors().abortedBy(signal);
  const stops = [listen(source, name, (...values) => onEvent(values))];
  if (name !== 'error' && source.on) stops.push(listen(source, 'error', onFailure));
  if (signal) stops.push(listen(signal, 'abort', () => onFailure(errors().abortedBy(signal))));
  return () => stops.forEach((stop) => stop());
}

/** @type {(source: object, name: string | symbol, options?: object) => Promise<unknown[]>} */
async function once(source, name, options) {
  return new Promise((resolve, reject) => {
    const stopping = (settle) => (result) => {
      stop();
      settle(result);
    };
    const stop = watch(source, name, options?.signal, stopping(resolve), stopping(reject));
  });
}

/** @type {(source: object, name: string | symbol, options?: object) => AsyncIterator<unknown[]>} */
function on(source, name, options) {
  const Queue = require('internal/queue');
  const arrived = new Queue();
  const waiting = new Queue();
  const DONE = { value: undefined, done: true };
  let failure;
  let isOver = false;
  let isHeld = false;

  function finish() {
    isOver = true;
    stops.forEach((stop) => stop());
    while (waiting.length > 0) waiting.shift().resolve({ ...DONE });
    return Promise.resolve({ ...DONE });
  }
  function fail(error) {
    if (waiting.length > 0) waiting.shift().reject(error);
    else failure = { error };
    finish();
  }
  function receive(values) {
    const result = { value: options?.firstValueOnly ? values[0] : values, done: false };
    if (waiting.length > 0) waiting.shift().resolve(result);
    else arrived.push(result);
    isHeld ||= arrived.length > options?.highWaterMark;
    if (isHeld) source.pause();
  }
  const stops = [
    watch(source, name, options?.signal, receive, fail),
    ...(options?.close ?? []).map((each) => listen(source, each, finish)),
  ];
  return {
    next() {
      if (arrived.length > 0) return Promise.resolve(arrived.shift());
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (isOver) return Promise.resolve({ ...DONE });
      if (isHeld) source.resume();
      isHeld = false;
      return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
    },
    return: finish,
    throw: fail,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

module.exports = Object.assign(EventEmitter, {
  EventEmitter,
  EventEmitterAsyncResource: require('internal/unsupported').unsupportedFunction(
    'events.EventEmitterAsyncResource',
  ),
  captureRejections: false,
  captureRejectionSymbol,
  defaultMaxListeners: 10,
  errorMonitor,
  on,
  once,
  addAbortListener(signal, listener) {
    if (signal.aborted) binding('loop').queueJob(() => listener());
    else signal.addEventListener('abort', listener, { once: true });
    return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
  },
  getEventListeners: (source, name) =>
    source.listeners?.(name) ?? require('internal/web/events').listenersOf(source, name),
  getMaxListeners: (source) => source._maxListeners ?? EventEmitter.defaultMaxListeners,
  listenerCount: (source, name) => EventEmitter.getEventListeners(source, name).length,
  setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources) {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
    for (const source of sources) source.setMaxListeners?.(limit);
  },
});
