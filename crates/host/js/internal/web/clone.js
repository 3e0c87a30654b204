// `structuredClone`.

const disguises = require('internal/inspect/disguises');

const { typeOf } = binding('engine');

const ERRORS = {
  __proto__: null,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
};
const PLATFORM_TAGS = ['URL', 'URLSearchParams', 'MessagePort', 'ReadableStream', 'WritableStream'];
const HIDDEN = { writable: true, configurable: true };

const DOMException = () => require('internal/web/exception');
const refusal = (message) => new (DOMException())(message, 'DataCloneError');

function uncloneable(value) {
  const isNamed = typeof value === 'object' && typeOf(value) !== 'Proxy';
  const shown =
    typeof value === 'object'
      ? `#<${(isNamed && value.constructor?.name) || 'Object'}>`
      : String(value);
  return refusal(`${shown} could not be cloned.`);
}

function copyBuffer(buffer) {
  if (buffer.detached) throw refusal('An ArrayBuffer is detached and could not be cloned.');
  const copy = new ArrayBuffer(
    buffer.byteLength,
    buffer.resizable ? { maxByteLength: buffer.maxByteLength } : undefined,
  );
  new Uint8Array(copy).set(new Uint8Array(buffer));
  return copy;
}

function copyError(error) {
  if (error[Symbol.toStringTag] === 'DOMException')
    return new (DOMException())(error.message, error.name);
  return new (ERRORS[error.name] ?? Error)(
    Object.hasOwn(error, 'message') ? `${error.message}` : undefined,
  );
}

class Cloning {
  #copies = new Map();

  value(given) {
    if (typeof given === 'symbol') throw uncloneable(given);
    if (Object(given) !== given) return given;
    const value = disguises.get(given) ?? given;
    if (this.#copies.has(value)) return this.#copies.get(value);
    const type = typeOf(value);
    const copy = this.#emptyCopy(type, value);
    this.#copies.set(value, copy);
    if (copy !== value) this.#fill(type, value, copy);
    return copy;
  }

  #emptyCopy(type, value) {
    switch (type) {
      case 'Object':
      case 'ArgumentsObject':
        if (PLATFORM_TAGS.includes(value[Symbol.toStringTag]))
          throw refusal('Cannot clone object of unsupported type.');
        // A blob never changes.
        return ['Blob', 'File'].includes(value[Symbol.toStringTag]) ? value : {};
      case 'Array':
        return Object.assign([], { length: value.length });
      case 'Map':
        return new Map();
      case 'Set':
        return new Set();
      case 'Date':
        return new Date(Date.prototype.getTime.call(value));
      case 'RegExp':
        return new RegExp(value.source, value.flags);
      case 'NativeError':
        return copyError(value);
      case 'ArrayBuffer':
        return copyBuffer(value);
      case 'SharedArrayBuffer':
        return value;
      case 'DataView':
        return new DataView(this.value(value.buffer), value.byteOffset, value.byteLength);
      case 'TypedArray':
        return new globalThis[value[Symbol.toStringTag]](
          this.value(value.buffer),
          value.byteOffset,
          value.length,
        );
      case 'BigIntObject':
      case 'BooleanObject':
      case 'NumberObject':
      case 'StringObject':
        return Object(value.valueOf());
      default:
        throw uncloneable(value);
    }
  }

  #fill(type, value, copy) {
    if (type === 'Map') {
      for (const [key, item] of Array.from(Map.prototype.entries.call(value)))
        copy.set(this.value(key), this.value(item));
    } else if (type === 'Set') {
      for (const item of Array.from(Set.prototype.values.call(value))) copy.add(this.value(item));
    } else if (type === 'NativeError') {
      copy.stack = typeof value.stack === 'string' ? value.stack : undefined;
      if (Object.hasOwn(value, 'cause'))
        Object.defineProperty(copy, 'cause', { ...HIDDEN, value: this.value(value.cause) });
    } else if (type === 'Object' || type === 'Array' || type === 'ArgumentsObject') {
      for (const key of Object.keys(value)) {
        const item = this.value(value[key]);
        if (key in copy)
          Object.defineProperty(copy, key, { ...HIDDEN, enumerable: true, value: item });
        else copy[key] = item;
      }
    }
  }
}

exports.uncloneable = uncloneable;

/** @type {<T>(value: T, options?: { transfer?: Iterable<ArrayBuffer> }) => T} */
exports.structuredClone = function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw require('internal/errors').missingArguments('value');
  const transferred = [...(options?.transfer ?? [])];
  const isValid = (buffer, index) =>
    typeOf(buffer) === 'ArrayBuffer' && !buffer.detached && transferred.indexOf(buffer) === index;
  if (!transferred.every(isValid)) throw refusal('Found invalid object in transferList.');
  const copy = new Cloning().value(value);
  for (const buffer of transferred) buffer.transfer(0);
  return copy;
};
