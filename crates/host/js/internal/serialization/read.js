const { Buffer, wrap } = require('internal/buffer/class');
const {
  ERRORS,
  REGEXP_FLAGS,
  VERSION,
  VERSION_MARK,
  VIEWS,
} = require('internal/serialization/format');

const CONSTANTS = { __proto__: null, _: undefined, 0: null, T: true, F: false };
const STRINGS = { __proto__: null, '"': 'latin1', c: 'utf16le', S: 'utf8' };
const PADDING = '\0';
const HOLE = '-';

const malformed = () => new Error('Unable to deserialize cloned data.');
const define = (object, key, value, enumerable) =>
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });

class Reader {
  #bytes;
  #at = 0;
  #objects = [];

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  #raw(count) {
    if (this.#at + count > this.#bytes.length) throw malformed();
    return this.#bytes.subarray(this.#at, (this.#at += count));
  }

  #byte() {
    if (this.#at >= this.#bytes.length) throw malformed();
    return this.#bytes[this.#at++];
  }

  #count() {
    let count = 0;
    for (let [byte, scale] = [128, 1]; byte >= 128; scale *= 128)
      count += ((byte = this.#byte()) & 127) * scale;
    return count;
  }

  #tag() {
    const letter = String.fromCharCode(this.#byte());
    return letter === PADDING ? this.#tag() : letter;
  }

  #bigInt() {
    const header = this.#count();
    const magnitude = BigInt(
      `0x0${this.#raw(Math.floor(header / 2))
        .toReversed()
        .toHex()}`,
    );
    return header % 2 ? -magnitude : magnitude;
  }

  #keep(object) {
    this.#objects.push(object);
    return object;
  }

  /** Visits the values up to the end tag, and skips the counts after that. */
  #until(end, counts, visit) {
    for (let tag = this.#tag(); tag !== end; tag = this.#tag()) visit(this.#value(tag));
    for (let left = counts; left > 0; left--) this.#count();
  }

  #properties(object, end) {
    this.#until(end, end === '{' ? 1 : 2, (key) => define(object, key, this.#value(), true));
    return object;
  }

  #denseArray() {
    const array = this.#keep([]);
    for (let left = this.#count(); left > 0; left--) {
      const tag = this.#tag();
      if (tag === HOLE) array.length++;
      else array.push(this.#value(tag));
    }
    return this.#properties(array, '$');
  }

  #error() {
    const error = this.#keep(new Error());
    for (let tag = this.#tag(); tag !== '.'; tag = this.#tag()) {
      if (tag in ERRORS) Object.setPrototypeOf(error, ERRORS[tag].prototype);
      else define(error, { m: 'message', s: 'stack', c: 'cause' }[tag], this.#value(), false);
    }
    return error;
  }

  #view() {
    const name = VIEWS[this.#count()];
    const { buffer } = new Uint8Array(this.#raw(this.#count()));
    if (!name) throw malformed();
    return name === 'Buffer' ? Buffer.from(buffer) : new globalThis[name](buffer);
  }

  #value(tag = this.#tag()) {
    if (tag in CONSTANTS) return CONSTANTS[tag];
    if (tag in STRINGS) return this.#raw(this.#count()).toString(STRINGS[tag]);
    switch (tag) {
      case 'I': {
        const folded = this.#count();
        return (folded >>> 1) ^ -(folded & 1);
      }
      case 'U':
        return this.#count();
      case 'N':
        return this.#raw(8).readDoubleLE();
      case 'Z':
        return this.#bigInt();
      case '^':
        return this.#objects[this.#count()];
      case 'o':
        return this.#properties(this.#keep({}), '{');
      case 'A':
        return this.#denseArray();
      case 'a':
        return this.#properties(this.#keep(Object.assign([], { length: this.#count() })), '@');
      case ';': {
        const map = this.#keep(new Map());
        this.#until(':', 1, (key) => map.set(key, this.#value()));
        return map;
      }
      case "'": {
        const set = this.#keep(new Set());
        this.#until(',', 1, (item) => set.add(item));
        return set;
      }
      case 'R': {
        const [source, bits] = [this.#value(), this.#count()];
        return this.#keep(
          new RegExp(source, [...REGEXP_FLAGS].filter((_, bit) => bits & (1 << bit)).join('')),
        );
      }
      case 'r':
        return this.#error();
      case 'D':
        return this.#keep(new Date(this.#value('N')));
      case 'B':
        return this.#keep(new Uint8Array(this.#raw(this.#count())).buffer);
      case '\\':
        return this.#keep(this.#view());
      case 'x':
      case 'y':
        return this.#keep(Object(tag === 'y'));
      case 'n':
      case 'z':
        return this.#keep(Object(this.#value(tag.toUpperCase())));
      case 's':
        return this.#keep(Object(this.#value()));
      default:
        throw malformed();
    }
  }

  whole() {
    if (this.#byte() === VERSION_MARK && this.#count() <= VERSION) return this.#value();
    throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
  }
}

/** @type {(bytes: ArrayBufferView) => unknown} */
module.exports = (bytes) => {
  if (!ArrayBuffer.isView(bytes))
    throw require('internal/errors').invalidType('buffer', ['TypedArray', 'DataView'], bytes);
  return new Reader(wrap(bytes)).whole();
};
