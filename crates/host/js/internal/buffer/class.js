// `Buffer`. Its instances are made by `Bytes`, a class that shares its prototype.

const encodings = require('internal/buffer/encodings');
const validate = require('internal/validate');

const { typeOf } = binding('engine');
const text = binding('text');
const errors = () => require('internal/errors');
const { copyWithin, fill, set } = Uint8Array.prototype;

const settings = { inspectedBytes: 50 };

class Bytes extends Uint8Array {
  constructor(source, offset, length) {
    super(source, offset, length);
  }
}

/**
 * @constructor
 * @param {number | string | ArrayBuffer | ArrayLike<number>} source
 */
function Buffer(source, encodingOrOffset, length) {
  return typeof source === 'number'
    ? Buffer.alloc(source)
    : Buffer.from(source, encodingOrOffset, length);
}
Buffer.prototype = Bytes.prototype;
Buffer.prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });

/** @type {(view: ArrayBufferView) => Buffer} */
const wrap = (view) => new Bytes(view.buffer, view.byteOffset, view.byteLength);

/** @type {(value: unknown) => value is Uint8Array} */
const isBytes = (value) =>
  value instanceof Uint8Array ||
  (ArrayBuffer.isView(value) && value[Symbol.toStringTag] === 'Uint8Array');

/** @type {(value: unknown) => value is ArrayBuffer} */
const isArrayBuffer = (value) => typeOf(value).endsWith('ArrayBuffer');

function checkBytes(value, name) {
  if (!isBytes(value)) throw errors().invalidType(name, ['Buffer', 'Uint8Array'], value);
  return value;
}

function allocate(size) {
  if (!(validate.number(size, 'size') >= 0 && size <= Number.MAX_SAFE_INTEGER)) {
    throw errors().outOfRange('size', `>= 0 && <= ${Number.MAX_SAFE_INTEGER}`, size);
  }
  return new Bytes(size);
}

const clamp = (value, most) => Math.min(Math.max(Math.trunc(value) || 0, 0), most);
const part = (bytes, start, end) =>
  new Bytes(bytes.buffer, bytes.byteOffset + start, Math.max(end - start, 0));

function position(value, length) {
  const index = Math.trunc(value) || 0;
  return clamp(index < 0 ? index + length : index, length);
}

/** For so little, a call into Rust costs more than a loop here. */
function fromShortAscii(string) {
  if (string.length > 64) return undefined;
  const bytes = new Bytes(string.length);
  for (let index = 0; index < string.length; index++) {
    if ((bytes[index] = string.charCodeAt(index)) > 0x7f) return undefined;
  }
  return bytes;
}

function fromArrayBuffer(buffer, offset, length) {
  const start = +offset || 0;
  if (start > buffer.byteLength) throw errors().outOfBounds('offset');
  if (length > buffer.byteLength - start) throw errors().outOfBounds('length');
  return new Bytes(buffer, start, length === undefined ? undefined : Math.max(+length || 0, 0));
}

function fromObject(value, encodingOrOffset, length) {
  if (isArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
  const inner = value.valueOf?.();
  if (
    inner != null &&
    inner !== value &&
    (typeof inner === 'string' || typeof inner === 'object')
  ) {
    return Buffer.from(inner, encodingOrOffset, length);
  }
  if (value.length !== undefined || ArrayBuffer.isView(value)) {
    const copy = new Bytes(typeof value.length === 'number' && value.length > 0 ? value.length : 0);
    if (copy.length > 0) copy.set(value);
    return copy;
  }
  if (value.type === 'Buffer' && Array.isArray(value.data)) return new Bytes(value.data);
  const primitive = value[Symbol.toPrimitive]?.('string');
  return typeof primitive === 'string' ? Buffer.from(primitive, encodingOrOffset) : undefined;
}

Object.assign(Buffer, {
  poolSize: 8192,

  /** @type {(value: unknown, encodingOrOffset?: string | number, length?: number) => Buffer} */
  from(value, encodingOrOffset, length) {
    if (typeof value === 'string') {
      const ascii = encodingOrOffset === undefined && fromShortAscii(value);
      if (ascii) return ascii;
      const name =
        typeof encodingOrOffset === 'string' && encodingOrOffset ? encodingOrOffset : undefined;
      return wrap(encodings.named(name).encode(value));
    }
    const made =
      typeof value === 'object' && value !== null && fromObject(value, encodingOrOffset, length);
    if (made) return made;
    const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'an Array-like Object'];
    throw errors().invalidType('first argument', expected, value);
  },

  /** @type {(view: Uint8Array, offset?: number, length?: number) => Buffer} */
  copyBytesFrom(view, offset = 0, length = Infinity) {
    if (typeOf(view) !== 'TypedArray') throw errors().invalidType('view', 'TypedArray', view);
    return new Bytes(wrap(view.subarray(validate.integer(offset, 'offset'), offset + length)));
  },

  /** @type {(...bytes: number[]) => Buffer} */
  of: (...bytes) => new Bytes(bytes),

  /** @type {(size: number, filler?: unknown, encoding?: string) => Buffer} */
  alloc: (size, filler, encoding) =>
    filler ? allocate(size).fill(filler, 0, Math.trunc(size), encoding) : allocate(size),

  /** @type {(size: number) => Buffer} */
  allocUnsafe: (size) => allocate(size),
  /** @type {(size: number) => Buffer} */
  allocUnsafeSlow: (size) => allocate(size),
  /** @type {(value: unknown) => boolean} */
  isBuffer: (value) => value instanceof Bytes,

  /** @type {(left: Uint8Array, right: Uint8Array) => number} */
  compare: (left, right) => text.compare(checkBytes(left, 'buf1'), checkBytes(right, 'buf2')),

  /** @type {(name: unknown) => boolean} */
  isEncoding: (name) => typeof name === 'string' && encodings.find(name) !== undefined,

  /** @type {(list: Uint8Array[], length?: number) => Buffer} */
  concat(list, length) {
    if (!Array.isArray(list)) throw errors().invalidType('list', 'Array', list);
    const total = list.reduce(
      (sum, item, index) =>
        sum + (isBytes(item) ? item : checkBytes(item, `list[${index}]`)).length,
      0,
    );
    const whole = new Bytes(
      length === undefined || list.length === 0 ? total : validate.integer(length, 'length'),
    );
    let offset = 0;
    for (const item of list) {
      const count = Math.min(item.length, whole.length - offset);
      whole.set(count < item.length ? item.subarray(0, count) : item, offset);
      offset += count;
    }
    return whole;
  },

  /** @type {(value: string | ArrayBuffer | ArrayBufferView, encoding?: string) => number} */
  byteLength(value, encoding) {
    if (typeof value === 'string')
      return (encodings.find(encoding ?? 'utf8') ?? encodings.utf8).lengthOf(value);
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw errors().invalidType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
  },
});

function search(bytes, value, offset, encoding, isBackwards) {
  if (typeof offset === 'string') return search(bytes, value, undefined, offset, isBackwards);
  let from = Number.isNaN(+offset) ? Number(isBackwards) * bytes.length : Math.trunc(offset);
  if (from < 0) from += bytes.length;
  let wanted = value;
  if (typeof value === 'number') wanted = Uint8Array.of(value);
  else if (typeof value === 'string') wanted = encodings.named(encoding).encode(value);
  else if (!isBytes(value))
    throw errors().invalidType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  if (from < 0 && isBackwards && wanted.length > 0) return -1;
  return text.search(bytes, wanted, clamp(from, bytes.length), isBackwards) ?? -1;
}

function copyIndex(value, name, most = Infinity) {
  const index = Math.floor(value) || 0;
  if (index >= 0 && index <= most) return index;
  throw errors().outOfRange(name, most === Infinity ? '>= 0' : `>= 0 && <= ${most}`, index);
}

const methods = {
  /** @type {(encoding?: string, start?: number, end?: number) => string} */
  toString(encoding, start = 0, end = this.length) {
    const { decode } = encodings.named(encoding);
    const isWhole = start === 0 && end === this.length;
    return decode(isWhole ? this : part(this, clamp(start, this.length), clamp(end, this.length)));
  },

  /** @type {(string: string, offset?: number | string, length?: number | string, encoding?: string) => number} */
  write(string, offset = 0, length = this.length, encoding = undefined) {
    if (typeof offset === 'string') return methods.write.call(this, string, 0, this.length, offset);
    if (typeof length === 'string')
      return methods.write.call(this, string, offset, this.length, length);
    validate.integer(offset, 'offset', 0, this.length);
    const room = Math.min(validate.integer(length, 'length', 0, this.length), this.length - offset);
    const chosen = encodings.named(encoding || undefined);
    validate.string(string, 'string');
    if (chosen === encodings.utf8) return text.writeUtf8(string, this, offset, room)[1];
    const bytes = chosen.encode(string).subarray(0, chosen === encodings.utf16 ? room & ~1 : room);
    set.call(this, bytes, offset);
    return bytes.length;
  },

  /** @type {(value: unknown, start?: number | string, end?: number | string, encoding?: string) => Buffer} */
  fill(value, start = 0, end = this.length, encoding = undefined) {
    if (typeof start === 'string') return methods.fill.call(this, value, 0, this.length, start);
    if (typeof end === 'string') return methods.fill.call(this, value, start, this.length, end);
    validate.integer(start, 'offset');
    validate.integer(end, 'end', 0, this.length);
    const isPattern = (typeof value === 'string' && value !== '') || ArrayBuffer.isView(value);
    if (!isPattern || start >= end) return fill.call(this, isPattern ? 0 : value, start, end);
    const pattern =
      typeof value === 'string'
        ? encodings.named(encoding ?? undefined).encode(value)
        : wrap(value);
    if (pattern.length === 0) throw errors().invalidValue('value', value);
    set.call(this, pattern.subarray(0, end - start), start);
    for (let done = pattern.length; start + done < end; done *= 2) {
      copyWithin.call(this, start + done, start, Math.min(start + done, end - done));
    }
    return this;
  },

  /** @type {(target: Uint8Array, targetStart?: number, start?: number, end?: number) => number} */
  copy(target, targetStart = 0, start = 0, end = this.length) {
    if (!ArrayBuffer.isView(target)) checkBytes(target, 'target');
    const to = copyIndex(targetStart, 'targetStart');
    const from = copyIndex(start, 'sourceStart', this.length);
    const count = Math.min(
      copyIndex(end, 'sourceEnd') - from,
      this.length - from,
      target.byteLength - to,
    );
    if (count <= 0) return 0;
    set.call(isBytes(target) ? target : wrap(target), part(this, from, from + count), to);
    return count;
  },

  /** @type {(other: Uint8Array) => boolean} */
  equals(other) {
    return (
      checkBytes(other, 'otherBuffer').length === this.length && text.compare(this, other) === 0
    );
  },

  /** @type {(other: Uint8Array, otherStart?: number, otherEnd?: number, start?: number, end?: number) => number} */
  compare(other, otherStart = 0, otherEnd = other?.length, start = 0, end = this.length) {
    checkBytes(other, 'target');
    validate.integer(otherEnd, 'targetEnd', 0, other.length);
    validate.integer(end, 'sourceEnd', 0, this.length);
    return text.compare(
      this.subarray(validate.integer(start, 'sourceStart'), end),
      other.subarray(validate.integer(otherStart, 'targetStart'), otherEnd),
    );
  },

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => number} */
  indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => number} */
  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  },

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => boolean} */
  includes(value, offset, encoding) {
    return search(this, value, offset, encoding, false) >= 0;
  },

  /** @type {(start?: number, end?: number) => Buffer} */
  subarray(start, end = this.length) {
    return part(this, position(start, this.length), position(end, this.length));
  },

  /** @type {(start?: number, end?: number) => Buffer} */
  slice(start, end) {
    return this.subarray(start, end);
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  inspect(_, options) {
    const shown = part(this, 0, Math.min(this.length, settings.inspectedBytes));
    const rest = this.length - shown.length;
    const { inspect } = require('internal/inspect/inspect');
    const properties = binding('engine')
      .namedKeys(this)
      .filter((key) => Object.prototype.propertyIsEnumerable.call(this, key))
      .map((key) => `${String(key)}: ${inspect(this[key], { ...options, breakLength: Infinity })}`);
    const more = rest > 0 ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : '';
    const contents = shown.toHex().replace(/..(?!$)/g, '$& ') + more;
    return `<${this.constructor.name} ${[contents, ...properties].filter(Boolean).join(', ')}>`;
  },
};

Object.assign(Buffer.prototype, methods, require('internal/buffer/numbers'), {
  toLocaleString: methods.toString,
  [Symbol.for('nodejs.util.inspect.custom')]: methods.inspect,
});

for (const [alias, name] of [
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
]) {
  function get() {
    return this instanceof Bytes ? this[name] : undefined;
  }
  Object.defineProperty(Buffer.prototype, alias, { get });
}

// Undocumented, but libraries call them for speed.
for (const name of ['ascii', 'base64', 'base64url', 'hex', 'latin1', 'ucs2', 'utf8']) {
  Buffer.prototype[`${name}Slice`] = function (start, end) {
    return methods.toString.call(this, name, start, end);
  };
  Buffer.prototype[`${name}Write`] = function (string, offset = 0, length = this.length) {
    return methods.write.call(this, string, offset, Math.min(length, this.length), name);
  };
}

module.exports = { Buffer, isArrayBuffer, isBytes, settings, wrap };
