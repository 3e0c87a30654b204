// Deep equality: loose, strict, or partial, where the right side may leave things out.

const { describeTemporal, namedKeys, typeOf } = binding('engine');

/** @typedef {{ isStrict?: boolean, isPartial?: boolean, ignoresPrototypes?: boolean }} Rules */

const isObject = (value) => typeof value === 'object' && value !== null;
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const tagOf = (object) => Object.prototype.toString.call(object);
const kindOf = (object) =>
  typeOf(object) === 'Proxy' ? ['Object', 'Array'][Number(Array.isArray(object))] : typeOf(object);
const bytesOf = (value) =>
  ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);

class Comparison {
  /** The objects that are being compared further out, each with its partner. */
  #open = new Map();

  /** @param {Rules} rules */
  constructor({ isStrict, isPartial, ignoresPrototypes }) {
    this.isStrict = isStrict || isPartial;
    this.isPartial = isPartial;
    this.comparesPrototypes = isStrict && !ignoresPrototypes;
  }

  values(left, right) {
    if (Object.is(left, right)) return true;
    if (!isObject(left) || !isObject(right))
      return !this.isStrict && !isObject(left) && !isObject(right) && left == right;
    const kind = kindOf(left);
    if (kind !== kindOf(right) || tagOf(left) !== tagOf(right)) return false;
    if (this.comparesPrototypes && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right))
      return false;
    const partners = this.#open.get(left) ?? [];
    if (partners.includes(right)) return true;
    this.#open.set(left, [...partners, right]);
    const isEqual = this.#contents(kind, left, right) && this.#properties(kind, left, right);
    this.#open.set(left, partners);
    return isEqual;
  }

  #contents(kind, left, right) {
    switch (kind) {
      case 'Array':
        return this.isPartial ? this.#subsequence(left, right) : left.length === right.length;
      case 'TypedArray':
        if (this.isPartial) return this.#subsequence(left, right);
        return (
          left.length === right.length &&
          left.every((item, index) => this.values(item, right[index]))
        );
      case 'ArrayBuffer':
      case 'SharedArrayBuffer':
      case 'DataView':
        return this.#contents('TypedArray', bytesOf(left), bytesOf(right));
      case 'Date':
        return Object.is(Date.prototype.getTime.call(left), Date.prototype.getTime.call(right));
      case 'Temporal':
        return describeTemporal(left) === describeTemporal(right);
      case 'RegExp':
        return ['source', 'flags', 'lastIndex'].every((key) => left[key] === right[key]);
      case 'Map':
      case 'Set':
        return (this.isPartial || left.size === right.size) && this.#members(kind, left, right);
      case 'BigIntObject':
      case 'BooleanObject':
      case 'NumberObject':
      case 'StringObject':
      case 'SymbolObject':
        return Object.is(left.valueOf(), right.valueOf());
      case 'Promise':
      case 'WeakMap':
      case 'WeakSet':
        return false;
      default:
        if (kind === 'NativeError' || left instanceof Error) return this.#errors(left, right);
        return (
          !['[object URL]', '[object URLSearchParams]'].includes(tagOf(left)) ||
          `${left}` === `${right}`
        );
    }
  }

  #errors(left, right) {
    if (!this.isPartial && Object.hasOwn(left, 'cause') !== Object.hasOwn(right, 'cause'))
      return false;
    return ['message', 'name', 'cause', 'errors'].every(
      (key) =>
        (this.isPartial && (right[key] ?? '') === '') ||
        isEnumerable(right, key) ||
        this.values(left[key], right[key]),
    );
  }

  #subsequence(left, right) {
    let matched = 0;
    for (const item of left)
      if (matched < right.length && this.values(item, right[matched])) matched++;
    return matched === right.length;
  }

  /** Pairs each entry on the right with a different one on the left, trying the same key first. */
  #members(kind, left, right) {
    const hasSame = (key) =>
      left.has(key) &&
      right.has(key) &&
      (kind === 'Set' || this.values(left.get(key), right.get(key)));
    const paired = new Set(Array.from(right.keys()).filter(hasSame));
    const spare = Array.from(left.entries()).filter(([key]) => !paired.has(key));
    return Array.from(right.entries()).every(([key, value]) => {
      if (paired.has(key)) return true;
      const index = spare.findIndex(
        (entry) => this.values(entry[0], key) && (kind === 'Set' || this.values(entry[1], value)),
      );
      return index >= 0 && spare.splice(index, 1).length > 0;
    });
  }

  #properties(kind, left, right) {
    const skipsItems = (object) =>
      typeOf(object) === 'TypedArray' || (this.isPartial && typeOf(object) === 'Array');
    const keysOf = (object) =>
      (skipsItems(object) ? namedKeys(object) : Reflect.ownKeys(object)).filter(
        (key) => (this.isStrict || typeof key === 'string') && isEnumerable(object, key),
      );
    const keys = keysOf(right);
    if (!this.isPartial && keys.length !== keysOf(left).length) return false;
    return keys.every(
      (key) =>
        (this.isPartial ? key in left : isEnumerable(left, key)) &&
        this.values(left[key], right[key]),
    );
  }
}

/** @type {(left: unknown, right: unknown, rules: Rules) => boolean} */
exports.areEqual = (left, right, rules) => new Comparison(rules).values(left, right);
