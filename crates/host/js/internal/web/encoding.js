const defineInterface = require('internal/web/interface');

const text = binding('text');
const errors = () => require('internal/errors');
const NOTHING = new Uint8Array(0);

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  /** @type {(input?: string) => Uint8Array} */
  encode(input = '') {
    return text.encodeUtf8(`${input}`);
  }

  /** @type {(source: string, target: Uint8Array) => { read: number, written: number }} */
  encodeInto(source, target) {
    if (typeof source !== 'string') throw errors().invalidType('src', 'string', source);
    if (target?.[Symbol.toStringTag] !== 'Uint8Array')
      throw errors().invalidType('dest', 'Uint8Array', target);
    const [read, written] = text.writeUtf8(source, target, 0, target.length);
    return { read, written };
  }
}

class TextDecoder {
  #encoding;
  #isFatal;
  #keepsMark;
  #decode;

  /** @type {(label?: string, options?: { fatal?: boolean, ignoreBOM?: boolean }) => TextDecoder} */
  constructor(label = 'utf-8', options = undefined) {
    this.#encoding = text.encodingName(`${label}`)?.toLowerCase();
    if (!this.#encoding) {
      throw errors().coded(
        RangeError,
        'ERR_ENCODING_NOT_SUPPORTED',
        `The "${label}" encoding is not supported`,
      );
    }
    this.#isFatal = Boolean(options?.fatal);
    this.#keepsMark = Boolean(options?.ignoreBOM);
    this.#decode = text.createDecoder(this.#encoding, this.#isFatal, this.#keepsMark);
  }

  get encoding() {
    return this.#encoding;
  }

  get fatal() {
    return this.#isFatal;
  }

  get ignoreBOM() {
    return this.#keepsMark;
  }

  /** @type {(input?: ArrayBuffer | ArrayBufferView, options?: { stream?: boolean }) => string} */
  decode(input = NOTHING, options = undefined) {
    if (!ArrayBuffer.isView(input) && !binding('engine').typeOf(input).endsWith('ArrayBuffer')) {
      throw errors().invalidType(
        'input',
        ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'],
        input,
      );
    }
    const decoded = this.#decode(input, !options?.stream);
    if (decoded !== undefined) return decoded;
    const message = `The encoded data was not valid for encoding ${this.#encoding}`;
    throw errors().coded(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
  }
}

exports.TextEncoder = defineInterface(TextEncoder, ['encoding']);
exports.TextDecoder = defineInterface(TextDecoder, ['encoding', 'fatal', 'ignoreBOM']);
