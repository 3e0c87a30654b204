// `MessageChannel`, within one thread. Schedulers use it to start a task.

const { Task, deliverLater } = require('internal/loop/tasks');
const Queue = require('internal/queue');
const { Event, EventTarget, defineHandler } = require('internal/web/events');
const defineInterface = require('internal/web/interface');

class MessageEvent extends Event {
  #data;

  /** @type {(type: string, options?: { data?: unknown }) => MessageEvent} */
  constructor(type, options = undefined) {
    super(type, options);
    this.#data = options?.data;
  }

  get data() {
    return this.#data;
  }
}

let connect;

class MessagePort extends EventTarget {
  #other;
  #waiting = new Queue();
  /** It never runs: while it is pending, the program waits for messages. */
  #listening = new Task(() => {});
  /** The listeners of `on`, which take the data and not the event. */
  #adapters = new WeakMap();

  static {
    connect = (first, second) => ([first.#other, second.#other] = [second, first]);
  }

  #deliver() {
    while (this.#listening.isPending && this.#waiting.length > 0)
      this.dispatchEvent(this.#waiting.shift());
  }

  /** @type {(value: unknown, transfer?: ArrayBuffer[] | { transfer: ArrayBuffer[] }) => void} */
  postMessage(value, transfer) {
    const data = require('internal/web/clone').structuredClone(
      value,
      Array.isArray(transfer) ? { transfer } : transfer,
    );
    const other = this.#other;
    other?.#waiting.push(new MessageEvent('message', { data }));
    if (other) deliverLater(() => other.#deliver());
  }

  start() {
    if (this.#other) this.#listening.begin();
    deliverLater(() => this.#deliver());
  }

  close() {
    for (const port of this.#other ? [this, this.#other] : []) {
      port.#other = undefined;
      deliverLater(() => {
        port.#listening.cancel();
        port.dispatchEvent(new Event('close'));
      });
    }
  }

  /** @type {(type: string, listener: Function, options?: object) => void} */
  addEventListener(type, listener, options) {
    super.addEventListener(type, listener, options);
    if (type !== 'message') return;
    this.start();
    if (options?.once) super.addEventListener(type, () => this.#checkListeners(), options);
  }

  /** @type {(type: string, listener: Function, options?: object) => void} */
  removeEventListener(type, listener, options) {
    super.removeEventListener(type, listener, options);
    this.#checkListeners();
  }

  #checkListeners() {
    if (require('internal/web/events').listenersOf(this, 'message').length === 0)
      this.#listening.cancel();
  }

  /** @type {(type: string, listener: Function, options?: object) => this} */
  on(type, listener, options) {
    if (!this.#adapters.has(listener))
      this.#adapters.set(listener, (event) => listener.call(this, event.data));
    this.addEventListener(type, this.#adapters.get(listener), options);
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  once(type, listener) {
    return this.on(type, listener, { once: true });
  }

  /** @type {(type: string, listener: Function) => this} */
  removeListener(type, listener) {
    this.removeEventListener(type, this.#adapters.get(listener));
    return this;
  }

  ref() {
    this.#listening.setReferenced(true);
  }

  unref() {
    this.#listening.setReferenced(false);
  }
}

class MessageChannel {
  constructor() {
    [this.port2, this.port1] = connect(new MessagePort(), new MessagePort());
  }
}

MessagePort.prototype.off = MessagePort.prototype.removeListener;
defineHandler(MessagePort, 'message');
exports.MessageEvent = defineInterface(MessageEvent);
exports.MessagePort = defineInterface(MessagePort);
exports.MessageChannel = defineInterface(MessageChannel);
