const { Buffer, wrap } = require('internal/buffer/class');
const disguises = require('internal/inspect/disguises');
const {
  ERRORS,
  REGEXP_FLAGS,
  VERSION,
  VERSION_MARK,
  VIEWS,
} = require('internal/serialization/format');

const { typeOf } = binding('engine');

class Writer {
  #bytes = Buffer.alloc(256);
  #length = 0;
  /** Objects are numbered as they are met, and a repeated one is written as its number. */
  #numbers = new Map();

  #reserve(count) {
    if (this.#length + count > this.#bytes.length)
      this.#bytes = Buffer.concat([this.#bytes], 2 * (this.#length + count));
    return (this.#length += count) - count;
  }

  #byte(byte) {
    const at = this.#reserve(1);
    this.#bytes[at] = byte;
  }

  #count(count) {
    let rest = count;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.#byte(128 + (rest % 128));
    this.#byte(rest);
  }

  #tag(letter, ...counts) {
    this.#byte(letter.charCodeAt(0));
    for (const count of counts) this.#count(count);
  }

  #raw(bytes) {
    const at = this.#reserve(bytes.length);
    this.#bytes.set(bytes, at);
  }

  #double(letter, number) {
    this.#tag(letter);
    this.#raw(wrap(Float64Array.of(number)));
  }

  #bigInt(letter, value) {
    const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(16);
    const bytes = Uint8Array.fromHex(
      digits.padStart(16 * Math.ceil(digits.length / 16), '0'),
    ).reverse();
    this.#tag(letter, 2 * bytes.length + Number(value < 0n));
    this.#raw(bytes);
  }

  #string(text) {
    const isWide = /[\u0100-\uffff]/.test(text);
    const bytes = Buffer.from(text, isWide ? 'utf16le' : 'latin1');
    this.#tag(isWide ? 'c' : '"', bytes.length);
    this.#raw(bytes);
  }

  #value(value) {
    if (typeof value === 'string') this.#string(value);
    else if (typeof value === 'bigint') this.#bigInt('Z', value);
    else if (typeof value === 'number' && Object.is(value | 0, value))
      this.#tag('I', ((value << 1) ^ (value >> 31)) >>> 0);
    else if (typeof value === 'number') this.#double('N', value);
    else if (value == null || typeof value === 'boolean')
      this.#tag({ undefined: '_', null: '0', true: 'T', false: 'F' }[value]);
    else if (this.#numbers.has(value)) this.#tag('^', this.#numbers.get(value));
    else this.#object(value);
  }

  #properties(object, keys) {
    for (const key of keys) {
      this.#value(`${key >>> 0}` === key ? Number(key) : key);
      this.#value(object[key]);
    }
    return keys.length;
  }

  #array(array) {
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === `${length - 1}`;
    this.#tag(isDense ? 'A' : 'a', length);
    for (let index = 0; isDense && index < length; index++) this.#value(array[index]);
    this.#tag(
      isDense ? '$' : '@',
      this.#properties(array, isDense ? keys.slice(length) : keys),
      length,
    );
  }

  #collection(start, end, items) {
    this.#tag(start);
    for (const item of items) this.#value(item);
    this.#tag(end, items.length);
  }

  #error(error) {
    this.#tag('r');
    for (const [letter, Kind] of Object.entries(ERRORS))
      if (Kind.name === error.name) this.#tag(letter);
    for (const key of ['message', 'stack', 'cause'].filter((each) => Object.hasOwn(error, each))) {
      this.#tag(key[0]);
      this.#value(key === 'cause' ? error.cause : `${error[key]}`);
    }
    this.#tag('.');
  }

  #object(given) {
    this.#numbers.set(given, this.#numbers.size);
    const object = disguises.get(given) ?? given;
    switch (typeOf(object)) {
      case 'Object':
        this.#tag('o');
        return this.#tag('{', this.#properties(object, Object.keys(object)));
      case 'Array':
        return this.#array(object);
      case 'Map':
        return this.#collection(';', ':', Array.from(Map.prototype.entries.call(object)).flat());
      case 'Set':
        return this.#collection("'", ',', Array.from(Set.prototype.values.call(object)));
      case 'Date':
        return this.#double('D', object.getTime());
      case 'RegExp':
        this.#tag('R');
        this.#string(object.source);
        return this.#count(
          [...object.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0),
        );
      case 'NativeError':
        return this.#error(object);
      case 'ArrayBuffer':
        this.#tag('B', object.byteLength);
        return this.#raw(new Uint8Array(object));
      case 'DataView':
      case 'TypedArray':
        this.#tag(
          '\\',
          VIEWS.indexOf(Buffer.isBuffer(object) ? 'Buffer' : object[Symbol.toStringTag]),
          object.byteLength,
        );
        return this.#raw(wrap(object));
      case 'BooleanObject':
        return this.#tag(object.valueOf() ? 'y' : 'x');
      case 'NumberObject':
        return this.#double('n', object.valueOf());
      case 'BigIntObject':
        return this.#bigInt('z', object.valueOf());
      case 'StringObject':
        this.#tag('s');
        return this.#string(object.valueOf());
      default:
        throw new Error(require('internal/web/clone').uncloneable(object).message);
    }
  }

  /** @type {(value: unknown) => Buffer} */
  whole(value) {
    this.#raw([VERSION_MARK, VERSION]);
    this.#value(value);
    return Buffer.from(this.#bytes.subarray(0, this.#length));
  }
}

/** @type {(value: unknown) => Buffer} */
module.exports = (value) => new Writer().whole(value);
