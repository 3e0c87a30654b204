// What `assert.throws`, `assert.rejects` and their opposites make of an outcome.

const { areEqual } = require('internal/assert/compare');
const AssertionError = require('internal/assert/error');
const { coded, describeType, invalidType } = require('internal/errors');
const { inspect } = require('internal/inspect/inspect');
const { isRegExp } = require('util/types');

/** @typedef {{ error: unknown } | undefined} Outcome */

function fail(caller, actual, expected, message, generated) {
  const error = new AssertionError({
    actual,
    expected,
    message: message ?? generated,
    operator: caller.name,
    stackStartFn: caller,
  });
  throw Object.assign(error, { generatedMessage: message === undefined });
}

const isErrorClass = (value) =>
  Object.prototype.isPrototypeOf.call(Error, value) || value === Error;

function propertyMismatch(error, expected) {
  const keys = [
    ...Object.keys(expected),
    ...(expected instanceof Error ? ['name', 'message'] : []),
  ];
  const isMatch = (key) =>
    isRegExp(expected[key]) && typeof error[key] === 'string'
      ? expected[key].test(error[key])
      : key in error && areEqual(error[key], expected[key], { isStrict: true });
  const differ = (actual, wanted) =>
    new AssertionError({ actual, expected: wanted, operator: 'deepStrictEqual' }).message;
  if (typeof error !== 'object' || error === null) return differ(error, expected);
  if (keys.every(isMatch)) return undefined;
  class Comparison {}
  const pick = (choose) =>
    Object.assign(
      new Comparison(),
      ...keys.filter((key) => key in choose(key)).map((key) => ({ [key]: choose(key)[key] })),
    );
  return differ(
    pick(() => error),
    pick((key) => (isMatch(key) ? error : expected)),
  );
}

/** Says how an error is not the one that was expected. */
function mismatch(error, expected) {
  if (isRegExp(expected)) {
    if (expected.test(String(error))) return undefined;
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(error))}\n`;
  }
  if (typeof expected !== 'function') return propertyMismatch(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  const isError = error instanceof Error;
  if (isErrorClass(expected)) {
    const received = isError ? error.constructor.name : inspect(error, { depth: -1 });
    const detail = isError && error.message ? `\n\nError message:\n\n${error.message}` : '';
    return `The error is expected to be an instance of "${expected.name}". Received "${received}"${detail}`;
  }
  const verdict = expected.call({}, error);
  if (verdict === true) return undefined;
  return (
    `The ${expected.name ? `"${expected.name}" ` : ''}validation function is expected to return "true". ` +
    `Received ${inspect(verdict)}${isError ? `\n\nCaught error:\n\n${error}` : ''}`
  );
}

const nounOf = (caller) => (/reject/i.test(caller.name) ? 'rejection' : 'exception');

/** @type {(caller: Function, outcome: Outcome, expected?: unknown, message?: string) => void} */
function expectFailure(caller, outcome, expected, message) {
  if (typeof expected === 'string') return expectFailure(caller, outcome, undefined, expected);
  if (expected != null && Object(expected) !== expected) {
    throw invalidType('error', ['function', 'Error', 'RegExp', 'Object'], expected);
  }
  if (!outcome) {
    const detail = (expected?.name ? ` (${expected.name})` : '') + (message ? `: ${message}` : '.');
    fail(caller, undefined, expected, `Missing expected ${nounOf(caller)}${detail}`);
  }
  const problem = expected == null ? undefined : mismatch(outcome.error, expected);
  if (problem !== undefined) fail(caller, outcome.error, expected, message, problem);
}

/** @type {(caller: Function, outcome: Outcome, expected?: unknown, message?: string) => void} */
function expectSuccess(caller, outcome, expected, message) {
  if (!outcome) return undefined;
  if (typeof expected === 'string') return expectSuccess(caller, outcome, undefined, expected);
  if (expected && mismatch(outcome.error, expected) !== undefined) throw outcome.error;
  const text = `Got unwanted ${nounOf(caller)}${message ? `: ${message}` : '.'}\nActual message: "${outcome.error?.message}"`;
  fail(caller, outcome.error, expected, text);
}

/** @type {(run: () => unknown) => Outcome} */
function outcomeOf(run) {
  require('internal/validate').callback(run, 'fn');
  try {
    run();
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** @type {(source: Promise<unknown> | (() => Promise<unknown>)) => Promise<Outcome>} */
async function settlementOf(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (typeof promise?.then === 'function')
    return promise.then(
      () => undefined,
      (error) => ({ error }),
    );
  if (typeof source !== 'function') throw invalidType('promiseFn', ['function', 'Promise'], source);
  const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeType(promise)}.`;
  throw coded(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

module.exports = { expectFailure, expectSuccess, outcomeOf, settlementOf };
