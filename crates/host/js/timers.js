const { Task } = require('internal/loop/tasks');
const validate = require('internal/validate');

const { now } = binding('process');

const LONGEST_DELAY = 2 ** 31 - 1;
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/** The timers that the program has turned into numbers. */
const numbered = new Map();
let lastNumber = 0;

function delayOf(requested) {
  const delay = requested * 1;
  if (delay > LONGEST_DELAY) {
    const message = `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
    require('process').emitWarning(message, 'TimeoutOverflowWarning');
  }
  return delay >= 1 && delay <= LONGEST_DELAY ? delay : 1;
}

class Timeout {
  #task = new Task(() => this.#fire());
  #number;

  /** @type {(callback: Function, delay: number, values: unknown[], repeats: boolean) => Timeout} */
  constructor(callback, delay, values, repeats) {
    this._idleTimeout = delayOf(delay);
    this._onTimeout = validate.callback(callback, 'callback');
    this._timerArgs = values.length > 0 ? values : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    this.refresh();
  }

  #fire() {
    const started = now();
    // Set again beforehand too, in case the callback throws.
    if (this._repeat) this.refresh();
    this._onTimeout.apply(this, this._timerArgs);
    if (!this.#task.isPending) this.#finish();
    else if (this._repeat) this.#task.runAfter(Math.trunc(this._repeat), started);
  }

  #finish() {
    this._destroyed = true;
    numbered.delete(`${this.#number}`);
  }

  refresh() {
    if (!this._onTimeout) return this;
    this._destroyed = false;
    this.#task.runAfter(Math.trunc(this._idleTimeout));
    return this;
  }

  ref() {
    this.#task.setReferenced(true);
    return this;
  }

  unref() {
    this.#task.setReferenced(false);
    return this;
  }

  hasRef() {
    return this.#task.isReferenced;
  }

  close() {
    this.#task.cancel();
    this.#finish();
    this._onTimeout = null;
    this._idleTimeout = -1;
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    this.#number ??= ++lastNumber;
    if (!this._destroyed) numbered.set(`${this.#number}`, this);
    return this.#number;
  }
}

class Immediate {
  #task;

  /** @type {(callback: Function, values: unknown[]) => Immediate} */
  constructor(callback, values) {
    this._onImmediate = validate.callback(callback, 'callback');
    this.#task = new Task(() => callback.apply(this, values));
    this.#task.runImmediately();
  }

  ref() {
    this.#task.setReferenced(true);
    return this;
  }

  unref() {
    this.#task.setReferenced(false);
    return this;
  }

  hasRef() {
    return this.#task.isPending && this.#task.isReferenced;
  }

  [Symbol.dispose]() {
    this.#task.cancel();
  }
}

/** @type {(callback: Function, delay?: number, ...values: unknown[]) => Timeout} */
function setTimeout(callback, delay, ...values) {
  return new Timeout(callback, delay, values, false);
}

/** @type {(callback: Function, delay?: number, ...values: unknown[]) => Timeout} */
function setInterval(callback, delay, ...values) {
  return new Timeout(callback, delay, values, true);
}

/** @type {(callback: Function, ...values: unknown[]) => Immediate} */
function setImmediate(callback, ...values) {
  return new Immediate(callback, values);
}

/** @type {(timer?: Timeout | number | string) => void} */
function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string')
    numbered.get(`${timer}`)?.close();
}

/** @type {(timer?: Timeout | number | string) => void} */
function clearInterval(timer) {
  clearTimeout(timer);
}

/** @type {(immediate?: Immediate) => void} */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate[Symbol.dispose]();
}

[setTimeout, setImmediate].forEach((start) => {
  const get = () => require('timers/promises')[start.name];
  Object.defineProperty(start, PROMISIFIED, { __proto__: null, get, enumerable: true });
});

module.exports = require('internal/lazy')(
  { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval },
  { promises: () => require('timers/promises') },
);
