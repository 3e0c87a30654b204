// Keys from secrets: PBKDF2 (RFC 8018) and HKDF (RFC 5869).

const { Buffer } = require('buffer');
const { bytesOf, signerOf } = require('internal/crypto/hashes');
const validate = require('internal/validate');

const MOST = 2 ** 31 - 1;

/** Joins blocks, which are numbered from 1, until there are enough bytes. */
function expand(length, blockAt) {
  const blocks = [];
  while (blocks.length * (blocks[0]?.length ?? 0) < length)
    blocks.push(blockAt(blocks.length + 1, blocks.at(-1)));
  return Buffer.concat(blocks, length);
}

/** @type {(password: unknown, salt: unknown, rounds: number, length: number, algorithm: string) => Buffer} */
exports.pbkdf2 = (password, salt, rounds, length, algorithm) => {
  const sign = signerOf(algorithm, bytesOf(password, 'password'));
  validate.integer(rounds, 'iterations', 1, MOST);
  return expand(validate.integer(length, 'keylen', 0, MOST), (number) => {
    const counter = Buffer.alloc(4);
    counter.writeUInt32BE(number);
    let last = sign(Buffer.concat([bytesOf(salt, 'salt'), counter]));
    const block = last.slice();
    for (let round = 1; round < rounds; round++) {
      last = sign(last);
      for (let index = 0; index < block.length; index++) block[index] ^= last[index];
    }
    return block;
  });
};

/** @type {(algorithm: string, key: unknown, salt: unknown, info: unknown, length: number) => ArrayBuffer} */
exports.hkdf = (algorithm, key, salt, info, length) => {
  const extracted = signerOf(algorithm, bytesOf(salt, 'salt'))(bytesOf(key, 'ikm'));
  const sign = signerOf(algorithm, extracted);
  return expand(
    validate.integer(length, 'length', 0, 255 * extracted.length),
    (number, last = Buffer.alloc(0)) =>
      sign(Buffer.concat([last, bytesOf(info, 'info'), Buffer.of(number)])),
  ).buffer;
};
