const defineInterface = require('internal/web/interface');

const { now } = binding('process');
const errors = () => require('internal/errors');

const timeOrigin = Date.now() - now();
const observers = new Set();
let timeline = [];

class PerformanceEntry {
  #fields;

  /** @param {{ name: string, entryType: string, startTime: number, duration: number, detail: unknown }} fields */
  constructor(fields) {
    this.#fields = fields;
  }

  static {
    for (const name of ['name', 'entryType', 'startTime', 'duration', 'detail']) {
      function get() {
        return this.#fields[name];
      }
      Object.defineProperty(this.prototype, name, { get, configurable: true });
    }
  }

  toJSON() {
    return { ...this.#fields };
  }
}

const copyOf = (detail) =>
  detail == null ? null : require('internal/web/clone').structuredClone(detail);

class PerformanceMark extends PerformanceEntry {
  /** @type {(name: string, options?: { startTime?: number, detail?: unknown }) => PerformanceMark} */
  constructor(name, options) {
    const startTime = require('internal/validate').number(options?.startTime ?? now(), 'startTime');
    super({
      name: `${name}`,
      entryType: 'mark',
      startTime,
      duration: 0,
      detail: copyOf(options?.detail),
    });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/** The three ways to ask for entries, of `performance` and of an observer's list. */
function queriesOf(entries) {
  const select = (isWanted) =>
    entries()
      .filter(isWanted)
      .sort((left, right) => left.startTime - right.startTime);
  return {
    getEntries: () => select(() => true),
    getEntriesByType: (type) => select((entry) => entry.entryType === type),
    getEntriesByName: (name, type) =>
      select((entry) => entry.name === name && (type === undefined || entry.entryType === type)),
  };
}

class PerformanceObserver {
  static supportedEntryTypes = Object.freeze(['function', 'mark', 'measure']);
  #callback;
  #types = [];
  #records = [];

  /** @param {(list: object, observer: PerformanceObserver) => void} callback */
  constructor(callback) {
    this.#callback = require('internal/validate').callback(callback, 'callback');
  }

  #receive = (entry) => {
    if (!this.#types.includes(entry.entryType) || this.#records.push(entry) > 1) return;
    require('timers').setImmediate(() => {
      const records = this.takeRecords();
      if (records.length > 0)
        this.#callback(
          queriesOf(() => records),
          this,
        );
    });
  };

  /** @type {(options: { entryTypes?: string[], type?: string, buffered?: boolean }) => void} */
  observe({ entryTypes, type, buffered }) {
    this.#types = entryTypes ?? [...this.#types, type];
    observers.add(this.#receive);
    if (buffered) timeline.filter((entry) => entry.entryType === type).forEach(this.#receive);
  }

  disconnect() {
    observers.delete(this.#receive);
    this.#records = [];
  }

  takeRecords() {
    return this.#records.splice(0);
  }
}

function record(entry) {
  if (entry.entryType !== 'function') timeline.push(entry);
  for (const receive of observers) receive(entry);
  return entry;
}

function timeOf(mark) {
  if (mark === undefined || typeof mark === 'number') return mark;
  const found = timeline.findLast(
    (entry) => entry.entryType === 'mark' && entry.name === `${mark}`,
  );
  if (found) return found.startTime;
  throw new (require('internal/web/exception'))(
    `The "${mark}" performance mark has not been set`,
    'SyntaxError',
  );
}

function clear(type, name) {
  timeline = timeline.filter(
    (entry) => entry.entryType !== type || (name !== undefined && entry.name !== name),
  );
}

class Performance {
  get timeOrigin() {
    return timeOrigin;
  }

  now() {
    return now();
  }

  /** @type {(name: string, options?: object) => PerformanceMark} */
  mark(name, options) {
    if (arguments.length === 0) throw errors().missingArguments('name');
    return record(new PerformanceMark(name, options));
  }

  /** @type {(name: string, startOrOptions?: string | object, endMark?: string) => PerformanceMeasure} */
  measure(name, startOrOptions, endMark) {
    const options =
      typeof startOrOptions === 'object' ? { ...startOrOptions } : { start: startOrOptions };
    const start = timeOf(options.start);
    const hasSpan = options.duration !== undefined;
    const end =
      timeOf(endMark ?? options.end) ??
      (hasSpan && start !== undefined ? start + options.duration : now());
    const startTime = start ?? (hasSpan ? end - options.duration : 0);
    const detail = copyOf(options.detail);
    return record(
      new PerformanceMeasure({
        name: `${name}`,
        entryType: 'measure',
        startTime,
        duration: end - startTime,
        detail,
      }),
    );
  }

  /** @type {(name?: string) => void} */
  clearMarks(name) {
    clear('mark', name);
  }

  /** @type {(name?: string) => void} */
  clearMeasures(name) {
    clear('measure', name);
  }

  /** @type {<T extends Function>(timed: T) => T} */
  timerify(timed) {
    return function (...values) {
      const startTime = now();
      const finish = () =>
        record(
          new PerformanceEntry({
            name: timed.name,
            entryType: 'function',
            startTime,
            duration: now() - startTime,
            detail: values,
          }),
        );
      const result = new.target ? new timed(...values) : timed.apply(this, values);
      if (result instanceof Promise) return result.finally(finish);
      finish();
      return result;
    };
  }

  toJSON() {
    return { timeOrigin };
  }
}

Object.assign(
  Performance.prototype,
  queriesOf(() => timeline),
  require('internal/unsupported').unsupportedFunctions(
    'performance',
    'clearResourceTimings eventLoopUtilization markResourceTiming',
  ),
);
const SHOWN = ['name', 'entryType', 'startTime', 'duration', 'detail'];

module.exports = {
  performance: new (defineInterface(Performance, ['timeOrigin']))(),
  Performance,
  PerformanceEntry: defineInterface(PerformanceEntry, SHOWN),
  PerformanceMark: defineInterface(PerformanceMark),
  PerformanceMeasure: defineInterface(PerformanceMeasure),
  PerformanceObserver: defineInterface(PerformanceObserver),
  ...require('internal/unsupported').unsupportedFunctions(
    'perf_hooks',
    'createHistogram monitorEventLoopDelay',
  ),
};
