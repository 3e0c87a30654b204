const { Buffer, isArrayBuffer, wrap } = require('internal/buffer/class');
const { coded, invalidType } = require('internal/errors');
const { Transform } = require('internal/stream/duplex');
const validate = require('internal/validate');

const native = binding('crypto');
const BLOCK_SIZES = new Map(native.algorithms);

/** OpenSSL's other spellings, such as `SHA-256` and `RSA-SHA256`, name the same. */
const canonical = (name) =>
  name
    .toLowerCase()
    .replace(/^rsa-/, '')
    .replace(/^sha2?-/, 'sha')
    .replace('/', '-');

/** @type {(data: string | ArrayBuffer | ArrayBufferView, name: string, encoding?: string) => Buffer} */
function bytesOf(data, name, encoding) {
  if (typeof data === 'string')
    return Buffer.from(data, Buffer.isEncoding(encoding) ? encoding : 'utf8');
  if (ArrayBuffer.isView(data)) return wrap(data);
  if (name !== 'data' && isArrayBuffer(data)) return Buffer.from(data);
  throw invalidType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

/** Takes data as a stream does, or through `update`. */
class Digest extends Transform {
  #hash;
  #finish;

  /** @type {(hash: Function, finish: (digest: Uint8Array) => Uint8Array, options?: object) => Digest} */
  constructor(hash, finish, options) {
    super(options);
    this.#hash = hash;
    this.#finish = finish;
  }

  #advance(step, data) {
    if (!this.#hash) throw coded(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return this.#hash(step, data);
  }

  /** @type {(data: string | ArrayBufferView, encoding?: string) => this} */
  update(data, encoding) {
    this.#advance(
      'update',
      typeof data === 'string' && !encoding ? data : bytesOf(data, 'data', encoding),
    );
    return this;
  }

  /** @type {(encoding?: string) => Buffer | string} */
  digest(encoding) {
    const bytes = wrap(this.#finish(this.#advance('digest')));
    this.#hash = undefined;
    return Buffer.isEncoding(encoding) ? bytes.toString(encoding) : bytes;
  }

  /** @type {(options?: object) => Hash} */
  copy(options) {
    return Reflect.construct(
      Digest,
      [this.#advance('copy'), this.#finish, options],
      this.constructor,
    );
  }

  _transform(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }

  _flush(done) {
    done(null, this.#hash && this.copy().digest());
  }
}

class Hash extends Digest {
  /** @type {(algorithm: string, options?: object) => Hash} */
  constructor(algorithm, options) {
    super(
      native.startHash(canonical(validate.string(algorithm, 'algorithm'))),
      (digest) => digest,
      options,
    );
  }
}

function digestOf(hash, data) {
  hash('update', data);
  return hash('digest');
}

/**
 * The inner hash of an HMAC, and a function that applies the outer one to its digest.
 * @type {(algorithm: string, key: Uint8Array) => [Function, (digest: Uint8Array) => Uint8Array]}
 */
function keyed(algorithm, key) {
  const name = canonical(validate.string(algorithm, 'digest'));
  if (!BLOCK_SIZES.has(name))
    throw coded(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${algorithm}`);
  const block = new Uint8Array(BLOCK_SIZES.get(name));
  block.set(key.length > block.length ? digestOf(native.startHash(name), key) : key);
  const [inner, outer] = [0x36, 0x5c].map((pad) => {
    const hash = native.startHash(name);
    hash(
      'update',
      block.map((byte) => byte ^ pad),
    );
    return hash;
  });
  return [inner, (digest) => digestOf(outer('copy'), digest)];
}

class Hmac extends Digest {
  /** @type {(algorithm: string, key: string | ArrayBuffer | ArrayBufferView, options?: object) => Hmac} */
  constructor(algorithm, key, options) {
    super(
      ...keyed(algorithm, bytesOf(key, 'key', options?.encoding)),
      options && { ...options, encoding: undefined },
    );
  }
}

/** @type {(algorithm: string, key: Uint8Array) => (data: Uint8Array) => Uint8Array} */
function signerOf(algorithm, key) {
  const [inner, finish] = keyed(algorithm, key);
  return (data) => finish(digestOf(inner('copy'), data));
}

module.exports = { Hash, Hmac, bytesOf, signerOf };
