// The forms that paths, flags, modes and options may take.

const errors = require('internal/errors');
const { isUrl, pathOfObject } = require('internal/file_url');
const {
  O_APPEND,
  O_CREAT,
  O_EXCL,
  O_RDONLY,
  O_RDWR,
  O_SYNC,
  O_TRUNC,
  O_WRONLY,
} = require('internal/fs/constants');
const validate = require('internal/validate');

/** @typedef {string | Uint8Array | URL} Path */

const buffers = () => require('internal/buffer/class');
const OPENING = { r: O_RDONLY, w: O_TRUNC | O_CREAT | O_WRONLY, a: O_APPEND | O_CREAT | O_WRONLY };

/** @type {(value: Path, name?: string) => string | Buffer} */
function pathOf(value, name = 'path') {
  let path = value;
  if (typeof value !== 'string') {
    if (isUrl(value)) path = pathOfObject(value);
    else if (buffers().isBytes(value)) path = buffers().wrap(value);
    else throw errors.invalidType(name, ['string', 'Buffer', 'URL'], value);
  }
  if (!path.includes('\0')) return path;
  throw errors.invalidValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
}

/** @type {(descriptor: number) => number} */
const descriptorOf = (descriptor) => validate.integer(descriptor, 'fd', 0, 2 ** 31 - 1);

/** @type {(flags?: string | number) => number} */
function flagsOf(flags) {
  if (typeof flags === 'number') return flags >>> 0;
  const letters = flags ?? 'r';
  if (!/^(?:rs?|sr|[wa]x?|x[wa]|as|sa)\+?$/.test(letters))
    throw errors.invalidValue('flags', flags);
  const opening = OPENING[/[rwa]/.exec(letters)[0]];
  return (
    (letters.endsWith('+') ? (opening & ~O_WRONLY) | O_RDWR : opening) |
    (letters.includes('x') ? O_EXCL : 0) |
    (letters.includes('s') ? O_SYNC : 0)
  );
}

/** @type {(mode: string | number | undefined, name: string, fallback?: number) => number} */
function modeOf(mode, name, fallback) {
  if (typeof mode !== 'string') return validate.integer(mode ?? fallback, name, 0, 2 ** 32 - 1);
  if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
  throw errors.invalidValue(name, mode, 'must be a 32-bit unsigned integer or an octal string');
}

/**
 * A string stands for the encoding.
 * @type {(options?: string | object | null) => object}
 */
function optionsOf(given) {
  if (given == null || typeof given === 'function') return {};
  const options = typeof given === 'string' ? { encoding: given } : given;
  if (typeof options !== 'object') throw errors.invalidType('options', ['string', 'object'], given);
  const { encoding, signal } = options;
  if (encoding && encoding !== 'buffer' && !require('internal/buffer/encodings').find(encoding)) {
    throw errors.invalidValue('encoding', encoding, 'is invalid encoding');
  }
  if (validate.signal(signal)?.aborted) throw errors.abortedBy(signal);
  return options;
}

/** @type {(encoding?: string) => boolean} */
const isUtf8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/** @type {(bytes: Uint8Array, encoding?: string) => string | Buffer} */
function decode(bytes, encoding) {
  const buffer = buffers().wrap(bytes);
  return encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;
}

/** @type {(data: string | ArrayBufferView, encoding?: string, name?: string) => Uint8Array} */
function bytesOf(data, encoding, name = 'data') {
  if (typeof data === 'string')
    return require('internal/buffer/encodings')
      .named(encoding || undefined)
      .encode(data);
  if (ArrayBuffer.isView(data)) return data;
  throw errors.invalidType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

/** @type {(time: number | string | Date) => number} */
function secondsOf(time) {
  if (typeof time === 'string' && +time == time) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (binding('engine').typeOf(time) === 'Date') return time.getTime() / 1000;
  throw errors.invalidType('time', ['Date', 'a number of seconds'], time);
}

module.exports = {
  bytesOf,
  decode,
  descriptorOf,
  flagsOf,
  isUtf8,
  modeOf,
  optionsOf,
  pathOf,
  secondsOf,
};
