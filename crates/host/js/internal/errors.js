// Errors with Node's `code`s and wording.

const inspect = (value, options) => require('internal/inspect/inspect').inspect(value, options);

/**
 * An error that has its code in its stack's first line, but not in its `name`.
 * @param {ErrorConstructor} Kind
 * @param {string} code
 * @param {string} message
 * @param {object} [properties]
 * @returns {Error}
 */
function coded(Kind, code, message, properties) {
  const error = new Kind(message);
  Error.captureStackTrace(error, coded);
  error.name = `${Kind.name} [${code}]`;
  void error.stack;
  delete error.name;
  Object.defineProperty(error, 'toString', { value: toString, writable: true, configurable: true });
  error.code = code;
  return Object.assign(error, properties);
}

function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/** @type {(value: unknown) => string} */
function describeType(value) {
  if (value == null) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const name = value.constructor?.name;
    return name ? `an instance of ${name}` : inspect(value, { depth: -1 });
  }
  const isLong = typeof value === 'string' && value.length > 28;
  return `type ${typeof value} (${inspect(isLong ? `${value.slice(0, 25)}...` : value)})`;
}

function alternatives(words) {
  if (words.length < 3) return words.join(' or ');
  return `${words.slice(0, -1).join(', ')}, or ${words.at(-1)}`;
}

const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name
 * @param {string | string[]} expected Results of `typeof`, names of classes, or phrases.
 * @param {unknown} actual
 * @returns {TypeError}
 */
function invalidType(name, expected, actual) {
  const all = [expected].flat();
  const types = all.filter((word) => /^[a-z]+$/.test(word));
  const classes = all.filter((word) => /^[A-Z]\w+$/.test(word));
  const phrases = all.filter((word) => !types.includes(word) && !classes.includes(word));
  const parts = [
    types.length && `${types.length > 1 ? 'one ' : ''}of type ${alternatives(types)}`,
    classes.length && `an instance of ${alternatives(classes)}`,
    ...phrases,
  ];
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const wanted = parts.filter(Boolean).join(' or ');
  const message = `The ${subject} must be ${wanted}. Received ${describeType(actual)}`;
  return coded(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/** @type {(name: string, value: unknown, reason?: string) => TypeError} */
function invalidValue(name, value, reason = 'is invalid') {
  const shown = inspect(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`;
  return coded(TypeError, 'ERR_INVALID_ARG_VALUE', message);
}

/** @type {(name: string, range: string, value: unknown) => RangeError} */
function outOfRange(name, range, value) {
  const isHuge =
    (Number.isInteger(value) || typeof value === 'bigint') && Math.abs(Number(value)) > 2 ** 32;
  const received = inspect(value, { numericSeparator: isHuge });
  const message =
    `The value of "${name}" is out of range. It must be ${range}. ` + `Received ${received}`;
  return coded(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @type {(name?: string) => RangeError} */
function outOfBounds(name) {
  const message = name
    ? `"${name}" is outside of buffer bounds`
    : 'Attempt to access memory outside buffer bounds';
  return coded(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

/** @type {(...names: string[]) => TypeError} */
function missingArguments(...names) {
  const list = names.map((name) => `"${name}"`).join(' and ');
  const noun = names.length > 1 ? 'arguments' : 'argument';
  return coded(TypeError, 'ERR_MISSING_ARGS', `The ${list} ${noun} must be specified`);
}

/** @type {(encoding: unknown) => TypeError} */
function unknownEncoding(encoding) {
  return coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${encoding}`);
}

/** @type {(what: string) => Error} */
function unsupported(what) {
  return coded(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `Upshift does not support ${what}`);
}

class AbortError extends Error {
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** @type {(signal: AbortSignal) => AbortError} */
function abortedBy(signal) {
  return new AbortError(undefined, { cause: signal.reason });
}

let systemErrors;

/**
 * Names and descriptions, by the negative numbers that the bindings give for a failure.
 * @returns {Map<number, [string, string]>}
 */
function systemErrorMap() {
  systemErrors ??= new Map(
    binding('system')
      .errors()
      .map(([errno, ...rest]) => [-errno, rest]),
  );
  return systemErrors;
}

/** @type {(errno: number) => [string, string]} */
function describeErrno(errno) {
  const unknown = `Unknown system error ${errno}`;
  return systemErrorMap().get(errno) ?? [unknown, unknown];
}

/** @type {(code: string) => number} */
function errnoOf(code) {
  return systemErrorMap()
    .entries()
    .find(([, [name]]) => name === code)[0];
}

/** @type {(errno: number, syscall: string, path?: string, dest?: string) => Error} */
function fileError(errno, syscall, path, dest) {
  const [code, description] = describeErrno(errno);
  const paths = [path, dest].filter((each) => each !== undefined).map((each) => ` '${each}'`);
  const error = new Error(`${code}: ${description}, ${syscall}${paths.join(' ->')}`);
  Error.captureStackTrace(error, check);
  if (!error.stack?.includes?.('\n')) Error.captureStackTrace(error, fileError);
  Object.assign(error, { errno, code, syscall });
  if (path !== undefined) error.path = `${path}`;
  if (dest !== undefined) error.dest = `${dest}`;
  return error;
}

/** @type {(errno: number, syscall: string) => Error} */
function callError(errno, syscall) {
  const [code] = describeErrno(errno);
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

/**
 * Gives what a binding returned, or throws if that is the number of an error.
 * @type {<T>(result: T | number, syscall: string, path?: string, dest?: string) => T}
 */
function check(result, syscall, path, dest) {
  if (typeof result === 'number' && result < 0) throw fileError(result, syscall, path, dest);
  return result;
}

module.exports = {
  AbortError,
  abortedBy,
  callError,
  check,
  coded,
  describeErrno,
  describeType,
  errnoOf,
  fileError,
  invalidType,
  invalidValue,
  missingArguments,
  outOfBounds,
  outOfRange,
  systemErrorMap,
  unknownEncoding,
  unsupported,
};
