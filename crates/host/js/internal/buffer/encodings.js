// The encodings of `Buffer`. Decoding never fails, and neither does encoding: what is not hex or
// base64 is skipped, or ends the text.

const text = binding('text');

/**
 * @typedef {object} Encoding
 * @property {string} name
 * @property {(string: string) => Uint8Array} encode The result has its `ArrayBuffer` to itself.
 * @property {(bytes: Uint8Array) => string} decode
 * @property {(string: string) => number} lengthOf
 */

const { toBase64, toHex } = Uint8Array.prototype;

function fromBase64(string) {
  try {
    return Uint8Array.fromBase64(string, {
      alphabet: /[-_]/.test(string.slice(0, 256)) ? 'base64url' : 'base64',
    });
  } catch {
    return fromUntidyBase64(string);
  }
}

function fromUntidyBase64(string) {
  const end = string.indexOf('=');
  const digits = (end < 0 ? string : string.slice(0, end)).replace(
    /[^A-Za-z0-9+/]/g,
    (other) => ({ '-': '+', _: '/' })[other] ?? '',
  );
  return Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

function fromHex(string) {
  const end = string.search(/[^\da-fA-F]/);
  return Uint8Array.fromHex(string.slice(0, (end < 0 ? string.length : end) & ~1));
}

const base64Length = (string) =>
  ((string.length - /=?=?$/.exec(string.slice(-2))[0].length) * 3) >>> 2;
const unitCount = (string) => string.length;
const encoding = (name, encode, decode, lengthOf) => ({ name, encode, decode, lengthOf });

const utf8 = encoding('utf8', text.encodeUtf8, text.decodeUtf8, text.utf8Length);
const utf16 = encoding(
  'utf16le',
  text.encodeUtf16,
  text.decodeUtf16,
  (string) => 2 * string.length,
);
const latin1 = encoding('latin1', text.encodeLatin1, text.decodeLatin1, unitCount);
const decodeAscii = (bytes) => text.decodeLatin1(new Uint8Array(bytes).map((byte) => byte & 0x7f));
const decodeBase64Url = (bytes) =>
  toBase64.call(bytes, { alphabet: 'base64url', omitPadding: true });

const ENCODINGS = new Map([
  ['utf8', utf8],
  ['utf-8', utf8],
  ['utf16le', utf16],
  ['utf-16le', utf16],
  ['ucs2', utf16],
  ['ucs-2', utf16],
  ['latin1', latin1],
  ['binary', latin1],
  ['ascii', encoding('ascii', text.encodeLatin1, decodeAscii, unitCount)],
  [
    'hex',
    encoding(
      'hex',
      fromHex,
      (bytes) => toHex.call(bytes),
      (string) => string.length >>> 1,
    ),
  ],
  ['base64', encoding('base64', fromBase64, (bytes) => toBase64.call(bytes), base64Length)],
  ['base64url', encoding('base64url', fromBase64, decodeBase64Url, base64Length)],
]);

/** @type {(name: unknown) => Encoding | undefined} */
const find = (name) => ENCODINGS.get(name) ?? ENCODINGS.get(`${name}`.toLowerCase());

/**
 * UTF-8 by default.
 * @type {(name?: string) => Encoding}
 */
function named(name) {
  const found = name === undefined ? utf8 : find(name);
  if (!found) throw require('internal/errors').unknownEncoding(name);
  return found;
}

module.exports = { find, named, utf8, utf16 };
