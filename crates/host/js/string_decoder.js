const { Buffer, wrap } = require('internal/buffer/class');
const encodings = require('internal/buffer/encodings');

const PENDING = Symbol('pending');

/** How many bytes at the end may be the start of a character. */
const UNFINISHED = {
  utf8(bytes) {
    for (let count = 1; count <= Math.min(3, bytes.length); count++) {
      const byte = bytes[bytes.length - count];
      // A leading byte starts with as many ones as its character has bytes.
      const length = Math.clz32(~(byte << 24));
      if (length !== 1) return length > count && length <= 4 ? count : 0;
    }
    return 0;
  },
  utf16le(bytes) {
    const odd = bytes.length % 2;
    return odd + ((bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? 2 : 0);
  },
  base64: (bytes) => bytes.length % 3,
  base64url: (bytes) => bytes.length % 3,
};

/**
 * Decodes bytes that come in pieces, which may split a character.
 * @constructor
 * @param {string} [encoding]
 */
function StringDecoder(encoding) {
  this.encoding = encodings.named(encoding || undefined).name;
  this[PENDING] = Buffer.alloc(0);
}

Object.assign(StringDecoder.prototype, {
  /** @type {(chunk: string | ArrayBufferView) => string} */
  write(chunk) {
    if (typeof chunk === 'string') return chunk;
    if (!ArrayBuffer.isView(chunk))
      throw require('internal/errors').invalidType(
        'buf',
        ['Buffer', 'TypedArray', 'DataView'],
        chunk,
      );
    const bytes =
      this[PENDING].length > 0 ? Buffer.concat([this[PENDING], wrap(chunk)]) : wrap(chunk);
    const end = bytes.length - (UNFINISHED[this.encoding]?.(bytes) ?? 0);
    this[PENDING] = Buffer.from(bytes.subarray(end));
    return bytes.toString(this.encoding, 0, end);
  },

  /** @type {(chunk?: string | ArrayBufferView) => string} */
  end(chunk) {
    const text =
      (chunk === undefined ? '' : this.write(chunk)) + this[PENDING].toString(this.encoding);
    this[PENDING] = Buffer.alloc(0);
    return text;
  },
});

exports.StringDecoder = StringDecoder;
