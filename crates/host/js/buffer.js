const { Buffer, isArrayBuffer, settings, wrap } = require('internal/buffer/class');

const text = binding('text');
const errors = () => require('internal/errors');

const LONGEST_STRING = 2 ** 29 - 24;

function bytesOf(input) {
  if (isArrayBuffer(input)) return new Uint8Array(input);
  if (ArrayBuffer.isView(input)) return wrap(input);
  throw errors().invalidType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

const invalidCharacter = (message) =>
  new (require('internal/web/exception'))(message, 'InvalidCharacterError');

/** @type {(input: string) => string} */
function btoa(input) {
  if (arguments.length === 0) throw errors().missingArguments('input');
  const string = `${input}`;
  if (/[\u0100-\uffff]/.test(string)) throw invalidCharacter('Invalid character');
  return text.encodeLatin1(string).toBase64();
}

/** @type {(input: string) => string} */
function atob(input) {
  if (arguments.length === 0) throw errors().missingArguments('input');
  const string = `${input}`;
  try {
    return text.decodeLatin1(Uint8Array.fromBase64(string));
  } catch {
    const isForeign = /[^A-Za-z0-9+/\t\n\f\r ]/.test(string.replace(/==?\s*$/, ''));
    throw invalidCharacter(
      isForeign ? 'Invalid character' : 'The string to be decoded is not correctly encoded.',
    );
  }
}

/** @type {(source: Uint8Array, from: string, to: string) => Buffer} */
function transcode(source, from, to) {
  const foreign = { ascii: /[\u0080-\u{10ffff}]/gu, latin1: /[\u0100-\u{10ffff}]/gu };
  const string = wrap(source).toString(from);
  const pattern = foreign[require('internal/buffer/encodings').named(to).name];
  return Buffer.from(pattern ? string.replace(pattern, '?') : string, to);
}

module.exports = require('internal/lazy')(
  {
    Buffer,
    atob,
    btoa,
    transcode,
    /** @type {(input: ArrayBuffer | ArrayBufferView) => boolean} */
    isUtf8: (input) => text.isUtf8(bytesOf(input)),
    /** @type {(input: ArrayBuffer | ArrayBufferView) => boolean} */
    isAscii: (input) => bytesOf(input).every((byte) => byte < 0x80),
    kMaxLength: Number.MAX_SAFE_INTEGER,
    kStringMaxLength: LONGEST_STRING,
    constants: { MAX_LENGTH: Number.MAX_SAFE_INTEGER, MAX_STRING_LENGTH: LONGEST_STRING },
    get INSPECT_MAX_BYTES() {
      return settings.inspectedBytes;
    },
    set INSPECT_MAX_BYTES(count) {
      settings.inspectedBytes = count;
    },
  },
  {
    Blob: () => require('internal/web/blob').Blob,
    File: () => require('internal/web/blob').File,
  },
);
