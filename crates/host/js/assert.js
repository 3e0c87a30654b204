const errors = () => require('internal/errors');
const exceptions = () => require('internal/assert/exceptions');
const inspect = (value) => require('internal/inspect/inspect').inspect(value);
const areEqual = (...values) => require('internal/assert/compare').areEqual(...values);

/** `generated` takes the place of a message that the caller has left out. */
function fail(stackStartFn, operator, actual, expected, message, generated) {
  if (message instanceof Error) throw message;
  const error = new (require('internal/assert/error'))({
    actual,
    expected,
    operator,
    stackStartFn,
    message: message ?? generated,
  });
  throw Object.assign(error, { generatedMessage: message == null });
}

/** Makes a function that `assert` and `assert.strict` can each be. */
function truthAssertion() {
  /** @type {(value: unknown, message?: string | Error) => void} */
  return function ok(value, message) {
    if (value) return;
    if (arguments.length === 0)
      fail(ok, '==', value, true, undefined, 'No value argument passed to `assert.ok()`');
    const call = message == null && require('internal/assert/call_text')(ok);
    fail(
      ok,
      '==',
      value,
      true,
      message,
      call ? `The expression evaluated to a falsy value:\n\n  ${call}\n` : undefined,
    );
  };
}

const assert = truthAssertion();

const isLooselyEqual = (left, right) => left == right || Object.is(left, right);
const isDeepEqual = (left, right) => areEqual(left, right, {});
const isDeepStrictEqual = (left, right) => areEqual(left, right, { isStrict: true });

for (const [name, test, wanted, operator = name] of [
  ['equal', isLooselyEqual, true, '=='],
  ['notEqual', isLooselyEqual, false, '!='],
  ['strictEqual', Object.is, true],
  ['notStrictEqual', Object.is, false],
  ['deepEqual', isDeepEqual, true],
  ['notDeepEqual', isDeepEqual, false],
  ['deepStrictEqual', isDeepStrictEqual, true],
  ['notDeepStrictEqual', isDeepStrictEqual, false],
  ['partialDeepStrictEqual', (left, right) => areEqual(left, right, { isPartial: true }), true],
]) {
  /** @type {(actual: unknown, expected: unknown, message?: string | Error) => void} */
  const compare = function (actual, expected, message) {
    if (arguments.length < 2) throw errors().missingArguments('actual', 'expected');
    if (test(actual, expected) !== wanted) fail(compare, operator, actual, expected, message);
  };
  assert[name] = Object.defineProperty(compare, 'name', { value: name });
}

function checkMatch(caller, wanted, text, pattern, message) {
  if (binding('engine').typeOf(pattern) !== 'RegExp')
    throw errors().invalidType('regexp', 'RegExp', pattern);
  if (typeof text === 'string' && pattern.test(text) === wanted) return;
  const generated =
    typeof text === 'string'
      ? `The input ${wanted ? 'did' : 'was expected to'} not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`
      : `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
  fail(caller, caller.name, text, pattern, message, generated);
}

Object.assign(assert, {
  ok: assert,
  Assert: require('internal/unsupported').unsupportedFunction('assert.Assert'),

  /** @type {(message?: string | Error) => never} */
  fail: (message) => fail(assert.fail, 'fail', undefined, undefined, message, 'Failed'),

  /** @type {(text: string, pattern: RegExp, message?: string | Error) => void} */
  match: (text, pattern, message) => checkMatch(assert.match, true, text, pattern, message),
  /** @type {(text: string, pattern: RegExp, message?: string | Error) => void} */
  doesNotMatch: (text, pattern, message) =>
    checkMatch(assert.doesNotMatch, false, text, pattern, message),

  /** @type {(run: Function, expected?: unknown, message?: string) => void} */
  throws: (run, ...rest) =>
    exceptions().expectFailure(assert.throws, exceptions().outcomeOf(run), ...rest),
  /** @type {(run: Function, expected?: unknown, message?: string) => void} */
  doesNotThrow: (run, ...rest) =>
    exceptions().expectSuccess(assert.doesNotThrow, exceptions().outcomeOf(run), ...rest),
  /** @type {(source: Promise<unknown> | Function, expected?: unknown, message?: string) => Promise<void>} */
  rejects: async (source, ...rest) =>
    exceptions().expectFailure(assert.rejects, await exceptions().settlementOf(source), ...rest),
  /** @type {(source: Promise<unknown> | Function, expected?: unknown, message?: string) => Promise<void>} */
  doesNotReject: async (source, ...rest) =>
    exceptions().expectSuccess(
      assert.doesNotReject,
      await exceptions().settlementOf(source),
      ...rest,
    ),

  /** @type {(value: unknown) => void} */
  ifError(value) {
    if (value == null) return;
    const shown =
      typeof value.message === 'string' ? value.message || value.constructor?.name : inspect(value);
    fail(assert.ifError, 'ifError', value, null, `ifError got unwanted exception: ${shown}`);
  },
});

const strict = Object.assign(truthAssertion(), assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});

for (const each of [assert, strict]) {
  require('internal/lazy')(each, {
    AssertionError: () => require('internal/assert/error'),
  }).strict = strict;
}

module.exports = assert;
