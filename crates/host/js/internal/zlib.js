// One compression or decompression, which takes its input in pieces.

const { Buffer, wrap } = require('internal/buffer/class');
const validate = require('internal/validate');

const native = binding('zlib');

const constants = Object.freeze({
  __proto__: null,
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_BLOCK: 5,
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_NEED_DICT: 2,
  Z_ERRNO: -1,
  Z_STREAM_ERROR: -2,
  Z_DATA_ERROR: -3,
  Z_MEM_ERROR: -4,
  Z_BUF_ERROR: -5,
  Z_VERSION_ERROR: -6,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_STRATEGY: 0,
  Z_FILTERED: 1,
  Z_HUFFMAN_ONLY: 2,
  Z_RLE: 3,
  Z_FIXED: 4,
  Z_MIN_WINDOWBITS: 8,
  Z_MAX_WINDOWBITS: 15,
  Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_CHUNK: 64,
  Z_DEFAULT_CHUNK: 16384,
  Z_MIN_MEMLEVEL: 1,
  Z_MAX_MEMLEVEL: 9,
  Z_DEFAULT_MEMLEVEL: 8,
  Z_MIN_LEVEL: -1,
  Z_MAX_LEVEL: 9,
  Z_DEFAULT_LEVEL: -1,
});
const USUAL_LEVEL = 6;
const GZIP_FIRST_BYTE = 0x1f;

const failure = (message, code) =>
  Object.assign(new Error(message), { errno: constants[code], code });

function inRange(value, name, least, most) {
  if (validate.number(value, name) >= least && value <= most) return Math.trunc(value);
  throw require('internal/errors').outOfRange(name, `>= ${least} and <= ${most}`, value);
}

class Codec {
  #makeStep;
  #step;
  #isInflating;
  #isGzip;
  hasEnded = false;
  bytesWritten = 0;

  /**
   * @param {boolean} isInflating
   * @param {'zlib' | 'gzip' | 'raw' | 'either'} wrapping
   * @param {object} [options]
   */
  constructor(isInflating, wrapping, options) {
    const { level = -1, windowBits = 15, dictionary } = options ?? {};
    const chosenLevel =
      inRange(level, 'options.level', -1, 9) < 0 ? USUAL_LEVEL : Math.trunc(level);
    const bits = inRange(windowBits, 'options.windowBits', isInflating ? 0 : 8, 15);
    this.#isInflating = isInflating;
    this.#makeStep = (firstByte) => {
      this.#isGzip =
        wrapping === 'gzip' || (wrapping === 'either' && firstByte === GZIP_FIRST_BYTE);
      if (!isInflating) return native.createDeflater(wrapping, chosenLevel, bits, dictionary);
      return native.createInflater(
        this.#isGzip ? 'gzip' : wrapping.replace('either', 'zlib'),
        dictionary,
      );
    };
  }

  #advance(input, flush) {
    this.#step ??= this.#makeStep(input[0]);
    try {
      return this.#step(input, flush);
    } catch (error) {
      throw failure(
        error.message,
        error.message.endsWith('dictionary') ? 'Z_NEED_DICT' : 'Z_DATA_ERROR',
      );
    }
  }

  /**
   * Gives the output piece by piece, so that its reader can wait or stop.
   * @type {(input: Uint8Array, flush: number) => Generator<Buffer>}
   */
  *process(input, flush) {
    for (let rest = input; ;) {
      // One gzip file may follow another. Anything else after the end is ignored.
      if (this.hasEnded && !(this.#isInflating && this.#isGzip && rest[0] === GZIP_FIRST_BYTE))
        return;
      if (this.hasEnded) this.reset();
      const [output, taken, hasEnded] = this.#advance(rest, flush);
      rest = rest.subarray(taken);
      this.bytesWritten += taken;
      this.hasEnded = hasEnded;
      if (output.length > 0) yield wrap(output);
      if (!hasEnded && rest.length === 0 && output.length < native.LARGEST_OUTPUT) break;
    }
    if (flush === constants.Z_FINISH) throw failure('unexpected end of file', 'Z_BUF_ERROR');
  }

  reset() {
    this.#step = undefined;
    this.hasEnded = false;
  }

  /** @type {(input: Uint8Array, options?: object) => Buffer} */
  whole(input, options) {
    const { finishFlush = constants.Z_FINISH, maxOutputLength = Infinity } = options ?? {};
    const pieces = [];
    let length = 0;
    for (const piece of this.process(input, finishFlush)) {
      pieces.push(piece);
      length += piece.length;
      if (length <= maxOutputLength) continue;
      const message = `Cannot create a Buffer larger than ${maxOutputLength} bytes`;
      throw require('internal/errors').coded(RangeError, 'ERR_BUFFER_TOO_LARGE', message);
    }
    return Buffer.concat(pieces);
  }
}

module.exports = { Codec, constants };
