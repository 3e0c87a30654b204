// The global `crypto`.

const native = binding('crypto');

const MOST_BYTES = 65536;
const exception = (message, name) => new (require('internal/web/exception'))(message, name);

class SubtleCrypto {
  /** @type {(algorithm: string | { name: string }, data: ArrayBuffer | ArrayBufferView) => Promise<ArrayBuffer>} */
  async digest(algorithm, data) {
    const [, bits] = /^SHA-(1|256|384|512)$/i.exec(algorithm?.name ?? algorithm) ?? [];
    if (!bits) throw exception('Unrecognized algorithm name', 'NotSupportedError');
    if (typeof data === 'string')
      throw require('internal/errors').invalidType('data', 'ArrayBuffer', data);
    const hash = native.startHash(`sha${bits}`);
    hash('update', data);
    return hash('digest').buffer;
  }
}

Object.assign(
  SubtleCrypto.prototype,
  require('internal/unsupported').unsupportedFunctions(
    'crypto.subtle',
    'decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  ),
);

const subtle = new (require('internal/web/interface')(SubtleCrypto))();

class Crypto {
  get subtle() {
    return subtle;
  }

  /** @type {<T extends ArrayBufferView>(array: T) => T} */
  getRandomValues(array) {
    if (!ArrayBuffer.isView(array) || !/int/i.test(array[Symbol.toStringTag])) {
      throw exception('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
    }
    if (array.byteLength > MOST_BYTES) {
      throw exception('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
    }
    native.fillRandom(array);
    return array;
  }

  /** @type {() => string} */
  randomUUID() {
    const bytes = new Uint8Array(16);
    native.fillRandom(bytes);
    // Version 4, variant 1.
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }
}

exports.crypto = new (require('internal/web/interface')(Crypto))();
