const errors = require('internal/errors');
const formatAll = require('internal/inspect/format');
const { inspect } = require('internal/inspect/inspect');
const { stripControlSequences } = require('internal/inspect/text');
const RESULT_NAMES = require('internal/util/result_names');
const validate = require('internal/validate');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
const warnedCodes = new Set();

/** @type {(original: Function) => (...values: unknown[]) => Promise<unknown>} */
function promisify(original) {
  const mark = (made) =>
    Object.defineProperty(made, PROMISIFIED, { value: made, configurable: true });
  const custom = validate.callback(original, 'original')[PROMISIFIED];
  if (custom) return mark(validate.callback(custom, 'util.promisify.custom'));
  const names = original[RESULT_NAMES];
  const shape = (results) =>
    names && results.length > 1
      ? Object.fromEntries(names.map((name, index) => [name, results[index]]))
      : results[0];
  function promising(...values) {
    return new Promise((resolve, reject) => {
      original.call(this, ...values, (error, ...results) =>
        error ? reject(error) : resolve(shape(results)),
      );
    });
  }
  Object.setPrototypeOf(promising, Object.getPrototypeOf(original));
  return Object.defineProperties(mark(promising), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = PROMISIFIED;

/** @type {(original: (...values: unknown[]) => Promise<unknown>) => Function} */
function callbackify(original) {
  const { nextTick } = require('internal/loop/ticks');
  const falsy = (reason) =>
    errors.coded(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value', {
      reason,
    });
  function callingBack(...values) {
    const callback = validate.callback(values.pop(), 'last argument').bind(this);
    original.apply(this, values).then(
      (result) => nextTick(callback, null, result),
      (reason) => nextTick(callback, reason || falsy(reason)),
    );
  }
  const { name, length } = validate.callback(original, 'original');
  return Object.defineProperties(callingBack, {
    name: { value: `${name}Callbackified` },
    length: { value: length + 1 },
  });
}

/** @type {<T extends Function>(original: T, message: string, code?: string) => T} */
function deprecate(original, message, code) {
  let hasWarned = false;
  function deprecated(...values) {
    if (!hasWarned && !warnedCodes.has(code))
      require('process').emitWarning(message, 'DeprecationWarning', code);
    hasWarned = true;
    if (code !== undefined) warnedCodes.add(code);
    return new.target
      ? Reflect.construct(original, values, new.target)
      : original.apply(this, values);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.defineProperty(Object.setPrototypeOf(deprecated, original), 'length', {
    value: original.length,
  });
}

/** @type {(Class: Function, Base: Function) => void} */
function inherits(Class, Base) {
  if (Class == null) throw errors.invalidType('ctor', 'function', Class);
  if (Base == null) throw errors.invalidType('superCtor', 'function', Base);
  if (Base.prototype === undefined)
    throw errors.invalidType('superCtor.prototype', 'object', undefined);
  Object.defineProperty(Class, 'super_', { value: Base, writable: true, configurable: true });
  Object.setPrototypeOf(Class.prototype, Base.prototype);
}

/** @type {(section: string, onFirstUse?: (log: Function) => void) => Function & { enabled: boolean }} */
function debuglog(section, onFirstUse) {
  const process = require('process');
  const enabled = (process.env.NODE_DEBUG ?? '')
    .split(',')
    .some(
      (pattern) =>
        pattern &&
        new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 'i').test(section),
    );
  let announce = onFirstUse;
  const log = (...values) => {
    const first = announce;
    announce = undefined;
    first?.(log);
    if (enabled)
      process.stderr.write(
        `${section.toUpperCase()} ${process.pid}: ${formatAll(undefined, values)}\n`,
      );
  };
  return Object.assign(log, { enabled });
}

function codesOf(style) {
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(style)?.[1];
  if (hex)
    return [
      `38;2;${Uint8Array.fromHex(hex.length === 3 ? hex.replace(/./g, '$&$&') : hex).join(';')}`,
      39,
    ];
  if (inspect.colors[style]) return inspect.colors[style];
  const known = Object.keys(inspect.colors)
    .map((name) => `'${name}'`)
    .join(', ');
  throw errors.invalidValue('format', style, `must be one of: ${known}`);
}

/** @type {(styles: string | string[], text: string, options?: object) => string} */
function styleText(styles, text, { validateStream = true, stream } = {}) {
  validate.string(text, 'text');
  const codes = [styles]
    .flat()
    .filter((style) => style !== 'none')
    .map(codesOf);
  const isWanted = () =>
    (require('process').env.FORCE_COLOR !== undefined ||
      (stream ? stream.isTTY : binding('io').isTerminal(1))) &&
    require('internal/tty/color_depth')() > 2;
  if (validateStream && !isWanted()) return text;
  return codes.reduceRight((inner, [on, off]) => {
    const [start, end] = [`\x1b[${on}m`, `\x1b[${off}m`];
    // Where an inner style ends, this one must start again. Bold and dim don't replace each other.
    const restart = off === 22 ? end + start : start;
    return (
      start +
      inner.replaceAll(end, (_, at) => (at + end.length < inner.length ? restart : end)) +
      end
    );
  }, text);
}

/** @type {(count?: number) => object[]} */
function getCallSites(count = 10) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  try {
    Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: count });
    Error.captureStackTrace(holder, getCallSites);
    return holder.stack.map((site) => ({
      functionName: site.getFunctionName() ?? '',
      scriptName: site.getFileName() ?? '',
      lineNumber: site.getLineNumber(),
      columnNumber: site.getColumnNumber(),
    }));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

module.exports = require('internal/lazy')(
  {
    callbackify,
    debug: debuglog,
    debuglog,
    deprecate,
    getCallSites,
    inherits,
    inspect,
    promisify,
    styleText,
    isArray: Array.isArray,
    /** @type {(target: object, source: object) => object} */
    _extend: (target, source) => Object.assign(target, source),
    /** @type {(...values: unknown[]) => string} */
    format: (...values) => formatAll(undefined, values),
    /** @type {(options: object, ...values: unknown[]) => string} */
    formatWithOptions: (options, ...values) =>
      formatAll(validate.object(options, 'inspectOptions'), values),
    /** @type {(text: string) => string} */
    stripVTControlCharacters: (text) => stripControlSequences(validate.string(text, 'str')),
    /** @type {(text: string) => string} */
    toUSVString: (text) => `${text}`.toWellFormed(),
    /** @type {(errno: number) => string} */
    getSystemErrorName: (errno) => errors.describeErrno(validate.number(errno, 'err'))[0],
    /** @type {(errno: number) => string} */
    getSystemErrorMessage: (errno) => errors.describeErrno(validate.number(errno, 'err'))[1],
    getSystemErrorMap: () => new Map(errors.systemErrorMap()),
    /** @type {(left: unknown, right: unknown, ignoresPrototypes?: boolean) => boolean} */
    isDeepStrictEqual: (left, right, ignoresPrototypes) =>
      require('internal/assert/compare').areEqual(left, right, {
        isStrict: true,
        ignoresPrototypes,
      }),
    /** @type {(config?: object) => { values: object, positionals: string[] }} */
    parseArgs: (config) => require('internal/util/parse_args')(config),
    /** @type {(text: string) => Record<string, string>} */
    parseEnv: (text) => require('internal/util/parse_env')(validate.string(text, 'content')),
    /** @type {(signal: AbortSignal) => Promise<void>} */
    aborted: (signal) =>
      new Promise((resolve) => require('events').addAbortListener(signal, resolve)),
    ...require('internal/unsupported').unsupportedFunctions('util', 'MIMEParams MIMEType diff'),
  },
  {
    types: () => require('util/types'),
    TextDecoder: () => require('internal/web/encoding').TextDecoder,
    TextEncoder: () => require('internal/web/encoding').TextEncoder,
  },
);
