// Checks of arguments. Each gives the value back.

const errors = () => require('internal/errors');

/** @type {(type: string) => <T>(value: T, name: string) => T} */
const ofType = (type) => (value, name) => {
  if (typeof value !== type) throw errors().invalidType(name, type, value);
  return value;
};

exports.string = ofType('string');
exports.boolean = ofType('boolean');
exports.number = ofType('number');
exports.callback = ofType('function');

/** @type {<T>(value: T, name: string) => T} */
exports.object = (value, name) => {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw errors().invalidType(name, 'object', value);
  }
  return value;
};

/** @type {(value: number, name: string, least?: number, most?: number) => number} */
exports.integer = (value, name, least = 0, most = Number.MAX_SAFE_INTEGER) => {
  if (!Number.isInteger(exports.number(value, name))) {
    throw errors().outOfRange(name, 'an integer', value);
  }
  if (value < least || value > most) {
    throw errors().outOfRange(name, `>= ${least} && <= ${most}`, value);
  }
  return value;
};

/** @type {(signal: AbortSignal | undefined, name?: string) => AbortSignal | undefined} */
exports.signal = (signal, name = 'options.signal') => {
  if (signal !== undefined && !(signal && typeof signal === 'object' && 'aborted' in signal)) {
    throw errors().invalidType(name, 'AbortSignal', signal);
  }
  return signal;
};
