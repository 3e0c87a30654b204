const { Buffer, isArrayBuffer, wrap } = require('internal/buffer/class');
const errors = require('internal/errors');
const validate = require('internal/validate');

const native = binding('crypto');
const hashes = () => require('internal/crypto/hashes');
const derivation = () => require('internal/crypto/derivation');
const web = () => require('internal/web/crypto').crypto;
const callBack = (run, callback) => require('internal/fs/later').callBack(run, callback);

const MOST_RANDOM_BYTES = 2 ** 31 - 1;
const RANDOM_RANGE = 2 ** 48;

/** Gives a function that calls back if its last argument is a function, and otherwise returns. */
const eitherWay =
  (run) =>
  (...values) =>
    typeof values.at(-1) === 'function'
      ? callBack(() => run(...values.slice(0, -1)), values.at(-1))
      : run(...values);
const callingBack =
  (run) =>
  (...values) =>
    callBack(() => run(...values.slice(0, -1)), values.at(-1));

function viewOf(value, name) {
  if (isArrayBuffer(value)) return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return wrap(value);
  throw errors.invalidType(name, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** @type {<T extends ArrayBuffer | ArrayBufferView>(target: T, offset?: number, count?: number) => T} */
function randomFillSync(target, offset = 0, count = undefined) {
  const bytes = viewOf(target, 'buf');
  const unit = target.BYTES_PER_ELEMENT ?? 1;
  const start = unit * validate.integer(offset, 'offset', 0, bytes.length / unit);
  const size =
    count === undefined
      ? bytes.length
      : unit * validate.integer(count, 'size', 0, (bytes.length - start) / unit);
  native.fillRandom(bytes.subarray(start, start + size));
  return target;
}

/** @type {(size: number) => Buffer} */
const randomBytes = (size) =>
  randomFillSync(Buffer.alloc(validate.integer(size, 'size', 0, MOST_RANDOM_BYTES)));

/** @type {(least: number, limit?: number) => number} */
function randomInt(least, limit) {
  if (limit === undefined) return randomInt(0, least);
  if (!Number.isSafeInteger(least)) throw errors.invalidType('min', 'a safe integer', least);
  if (!Number.isSafeInteger(limit)) throw errors.invalidType('max', 'a safe integer', limit);
  const range = limit - least;
  if (range <= 0)
    throw errors.outOfRange('max', `greater than the value of "min" (${least})`, limit);
  if (range >= RANDOM_RANGE) throw errors.outOfRange('max - min', `<= ${RANDOM_RANGE - 1}`, range);
  for (;;) {
    // Numbers in the last, partial, multiple of the range would favour the small results.
    const number = randomBytes(6).readUIntBE(0, 6);
    if (number < RANDOM_RANGE - (RANDOM_RANGE % range)) return least + (number % range);
  }
}

/** @type {(left: ArrayBuffer | ArrayBufferView, right: ArrayBuffer | ArrayBufferView) => boolean} */
function timingSafeEqual(left, right) {
  if (viewOf(left, 'buf1').length === viewOf(right, 'buf2').length)
    return native.areEqual(left, right);
  throw errors.coded(
    RangeError,
    'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
    'Input buffers must have the same byte length',
  );
}

module.exports = require('internal/lazy')(
  {
    /** @type {(algorithm: string, options?: object) => object} */
    createHash: (algorithm, options) => new (hashes().Hash)(algorithm, options),
    /** @type {(algorithm: string, key: string | ArrayBufferView, options?: object) => object} */
    createHmac: (algorithm, key, options) => new (hashes().Hmac)(algorithm, key, options),
    /** @type {(algorithm: string, data: string | ArrayBufferView, encoding?: string | object) => string | Buffer} */
    hash: (algorithm, data, encoding) =>
      new (hashes().Hash)(algorithm)
        .update(data)
        .digest((typeof encoding === 'object' ? encoding.outputEncoding : encoding) ?? 'hex'),
    getHashes: () => native.algorithms.map(([name]) => name),
    getFips: () => 0,
    pbkdf2: callingBack((...values) => derivation().pbkdf2(...values)),
    /** @type {(password: unknown, salt: unknown, rounds: number, length: number, algorithm: string) => Buffer} */
    pbkdf2Sync: (...values) => derivation().pbkdf2(...values),
    hkdf: callingBack((...values) => derivation().hkdf(...values)),
    /** @type {(algorithm: string, key: unknown, salt: unknown, info: unknown, length: number) => ArrayBuffer} */
    hkdfSync: (...values) => derivation().hkdf(...values),
    randomBytes: eitherWay(randomBytes),
    pseudoRandomBytes: eitherWay(randomBytes),
    constants: Object.freeze({ __proto__: null }),
    randomFill: callingBack(randomFillSync),
    randomFillSync,
    randomInt: eitherWay(randomInt),
    randomUUID: () => web().randomUUID(),
    /** @type {<T extends ArrayBufferView>(array: T) => T} */
    getRandomValues: (array) => web().getRandomValues(array),
    timingSafeEqual,
    ...require('internal/unsupported').unsupportedFunctions(
      'crypto',
      'KeyObject X509Certificate ' +
        'createCipheriv createDecipheriv createDiffieHellman createECDH createPrivateKey createPublicKey ' +
        'createSecretKey createSign createVerify generateKey generateKeyPair generateKeyPairSync ' +
        'privateDecrypt privateEncrypt publicDecrypt publicEncrypt scrypt scryptSync sign verify',
    ),
  },
  {
    Hash: () => hashes().Hash,
    Hmac: () => hashes().Hmac,
    webcrypto: web,
    subtle: () => web().subtle,
  },
);
