// Values as Node shows them. Getters and proxy traps are not run unless the options say so.

const { colors, styles } = require('internal/inspect/colors');
const disguises = require('internal/inspect/disguises');
const formOf = require('internal/inspect/forms');
const layOut = require('internal/inspect/layout');
const { escape, numberText, plural, quote } = require('internal/inspect/text');

const engine = binding('engine');
const custom = Symbol.for('nodejs.util.inspect.custom');

const defaultOptions = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/** Shorter strings stay whole even if they have line breaks. */
const LONGEST_UNSPLIT_STRING = 16;

const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const plainly = (text) => text;

function inColor(text, style) {
  const color = inspect.colors[inspect.styles[style]];
  return color ? `\x1b[${color[0]}m${text}\x1b[${color[1]}m` : text;
}

function isInstance(value, Class) {
  try {
    return value instanceof Class;
  } catch {
    return false;
  }
}

function keysOf(object, type, includesHidden) {
  const isList = type === 'Array' || type === 'TypedArray';
  const keys = isList ? engine.namedKeys(object) : Reflect.ownKeys(object);
  if (type === 'ModuleNamespaceObject') return keys.filter((key) => typeof key === 'string');
  return includesHidden ? keys : keys.filter((key) => isEnumerable(object, key));
}

/** The options of one call of `inspect`, and where in the value it is. */
class Inspection {
  indentation = 0;
  level = 0;
  /** The level of the object that was opened last. */
  lastOpened = 0;
  ancestors = [];
  /** Numbers for the objects that were met inside themselves. */
  cycles = new Map();

  constructor(options) {
    this.options = options;
    this.showHidden = options.showHidden;
    this.colors = options.colors;
    this.compact = options.compact;
    this.breakLength = options.breakLength;
    this.depth = options.depth ?? Infinity;
    this.maxArrayLength = options.maxArrayLength ?? Infinity;
    this.stylize = options.colors ? inColor : (options.stylize ?? plainly);
  }

  get isTooDeep() {
    return this.level > this.depth;
  }

  child(value, indentation = 2, isInsideView = false) {
    this.indentation += indentation;
    const text = this.value(value, isInsideView);
    this.indentation -= indentation;
    return text;
  }

  value(value, isInsideView) {
    if (Object(value) !== value) return this.primitive(value, this.stylize);
    if (disguises.has(value)) return this.value(disguises.get(value));
    if (engine.typeOf(value) === 'Proxy') return this.proxy(value, value);
    return this.object(value, value, isInsideView);
  }

  unstyled(value) {
    return this.primitive(value, plainly);
  }

  primitive(value, stylize) {
    switch (typeof value) {
      case 'string':
        return this.string(value, stylize);
      case 'number':
      case 'bigint':
        return stylize(numberText(value, this.options.numericSeparator), typeof value);
      default:
        return stylize(String(value), value === null ? 'null' : typeof value);
    }
  }

  string(whole, stylize) {
    const text = whole.slice(0, this.options.maxStringLength ?? Infinity);
    const rest = whole.length - text.length;
    const isSplit =
      this.compact !== true &&
      text.length > LONGEST_UNSPLIT_STRING &&
      text.length > this.breakLength - this.indentation - 4;
    const lines = isSplit ? text.split(/(?<=\n)/) : [text];
    const joiner = ` +\n${' '.repeat(this.indentation + 2)}`;
    const quoted = lines.map((line) => stylize(quote(line), 'string')).join(joiner);
    return rest > 0 ? `${quoted}... ${plural(rest, 'more character')}` : quoted;
  }

  proxy(proxy, receiver) {
    const [target, handler] = engine.proxyParts(proxy);
    if (target === null) return this.stylize('<Revoked Proxy>', 'special');
    if (!this.options.showProxy) {
      if (engine.typeOf(target) === 'Proxy') return `Proxy(${this.proxy(target, receiver)})`;
      return (
        this.customText(target, receiver) ??
        `${this.stylize('Proxy(', 'special')}${this.plainObject(target)}${this.stylize(')', 'special')}`
      );
    }
    if (this.isTooDeep) return this.stylize('Proxy [Array]', 'special');
    this.level++;
    const entries = [this.child(target), this.child(handler)];
    this.level--;
    return layOut(this, entries, { base: '', open: 'Proxy [', close: ']' }, 0);
  }

  object(object, receiver, isInsideView) {
    return this.customText(object, receiver) ?? this.plainObject(object, isInsideView);
  }

  customText(object, receiver) {
    const method = this.options.customInspect && object[custom];
    if (typeof method !== 'function' || method === inspect) return undefined;
    if (Object.getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object) {
      return undefined;
    }
    const depth = this.options.depth === null ? null : this.depth - this.level;
    const options = { stylize: this.stylize, ...this.options, depth };
    const result = method.call(receiver, depth, options, inspect);
    if (result === receiver) return undefined;
    if (typeof result !== 'string') return this.value(result);
    return result.replaceAll('\n', `\n${' '.repeat(this.indentation)}`);
  }

  /** Null for an object without a prototype. */
  className(object) {
    for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
      const Class = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
      if (typeof Class === 'function' && Class.name !== '' && isInstance(object, Class)) {
        return String(Class.name);
      }
    }
    const prototype = Object.getPrototypeOf(object);
    if (prototype === null) return null;
    const parent = inspect(prototype, { ...this.options, depth: -1, customInspect: false });
    return `Object <${parent}>`;
  }

  factsOf(object, isInsideView) {
    const type = engine.typeOf(object);
    const className = this.className(object);
    let tag = object[Symbol.toStringTag];
    const isListed = this.showHidden ? Object.hasOwn : isEnumerable;
    if (typeof tag !== 'string' || (tag && isListed(object, Symbol.toStringTag))) tag = '';
    const prefixFor = (kind, size = '') => {
      const name = className ?? kind;
      const heading = className === null ? `[${kind}${size}: null prototype]` : className + size;
      return tag && tag !== name ? `${heading} [${tag}] ` : `${heading} `;
    };
    const keys = keysOf(object, type, this.showHidden);
    return { type, className, tag, keys, prefixFor, isInsideView };
  }

  plainObject(object, isInsideView) {
    if (this.ancestors.includes(object)) {
      if (!this.cycles.has(object)) this.cycles.set(object, this.cycles.size + 1);
      return this.stylize(`[Circular *${this.cycles.get(object)}]`, 'special');
    }
    const facts = this.factsOf(object, isInsideView);
    const form = formOf(this, object, facts);
    if (facts.keys.length === 0 && !form.entries) {
      return form.base ? this.stylize(form.base, form.style) : form.open + form.close;
    }
    if (this.isTooDeep) {
      if (facts.type === 'RegExp') return this.stylize(form.base, form.style);
      const name = facts.prefixFor(facts.type === 'Array' ? 'Array' : 'Object').trimEnd();
      return this.stylize(facts.className === null ? name : `[${name}]`, 'special');
    }
    const entries = this.entries(object, form, facts.keys);
    if (this.cycles.has(object)) {
      const reference = this.stylize(`<ref *${this.cycles.get(object)}>`, 'special');
      if (this.compact === true) form.open = `${reference} ${form.open}`;
      else form.base = form.base ? `${reference} ${form.base}` : reference;
    }
    return layOut(this, entries, form, this.lastOpened - this.level - 1);
  }

  entries(object, form, keys) {
    this.ancestors.push(object);
    this.lastOpened = ++this.level;
    const items = form.entries ? form.entries() : [];
    const properties = keys.map((key) => this.property(object, key, form.list !== undefined));
    this.level--;
    this.ancestors.pop();
    const { sorted } = this.options;
    if (!sorted) return items.concat(properties);
    const order = sorted === true ? undefined : sorted;
    return form.list ? items.concat(properties.sort(order)) : items.concat(properties).sort(order);
  }

  element(array, index) {
    return this.held(array, Object.getOwnPropertyDescriptor(array, index), 2);
  }

  /** Something that the engine holds for an object, such as a buffer's length. */
  slot(object, key, isInsideView = false) {
    return `[${this.stylize(key, 'name')}]: ${this.child(object[key], 2, isInsideView)}`;
  }

  property(object, key, isOfList) {
    let descriptor;
    try {
      descriptor = Object.getOwnPropertyDescriptor(object, key);
    } catch (error) {
      if (!(error instanceof ReferenceError)) throw error;
      return `${this.key(key)}: ${this.stylize('<uninitialized>', 'special')}`;
    }
    // An error's stack and a cause that it inherits are shown as values.
    if (descriptor === undefined || (key === 'stack' && Error.isError(object))) {
      descriptor = { value: object[key], enumerable: descriptor?.enumerable ?? true };
    }
    const isTight = this.compact === true && !isOfList;
    const text = this.held(object, descriptor, isTight ? 3 : 2);
    const gap =
      isTight && text.length > this.breakLength ? `\n${' '.repeat(this.indentation + 3)}` : ' ';
    if (descriptor.enumerable) return `${this.key(key)}:${gap}${text}`;
    return `[${typeof key === 'symbol' ? this.key(key) : escape(key)}]:${gap}${text}`;
  }

  key(key) {
    if (typeof key === 'symbol') return this.stylize(escape(key.toString()), 'symbol');
    if (key === '__proto__') return "['__proto__']";
    return /^[a-zA-Z_]\w*$/.test(key)
      ? this.stylize(key, 'name')
      : this.stylize(quote(key), 'string');
  }

  held(object, { value, get, set }, indentation) {
    if (!get && !set) return this.child(value, indentation);
    const label = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');
    const special = (text) => this.stylize(text, 'special');
    const { getters } = this.options;
    if (!get || !(getters === true || getters === (set ? 'set' : 'get'))) {
      return special(`[${label}]`);
    }
    let result;
    try {
      result = get.call(object);
    } catch (error) {
      return `${special(`[${label}:`)} <Inspection threw (${this.child(error)})>${special(']')}`;
    }
    if (Object(result) === result) return `${special(`[${label}]`)} ${this.child(result)}`;
    return `${special(`[${label}:`)} ${this.child(result)}${special(']')}`;
  }
}

/**
 * @param {unknown} value
 * @param {object | boolean} [options] Or, in the old form, `showHidden`, `depth` and `colors`.
 * @returns {string}
 */
function inspect(value, options, ...rest) {
  const all = { ...defaultOptions, ...(typeof options === 'object' ? options : undefined) };
  if (typeof options === 'boolean') all.showHidden = options;
  if (rest[0] !== undefined) all.depth = rest[0];
  if (rest[1] !== undefined) all.colors = rest[1];
  if (all.depth === undefined) all.depth = defaultOptions.depth;
  return new Inspection(all).value(value);
}

Object.assign(inspect, { custom, colors, styles });
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaultOptions,
  set(options) {
    Object.assign(defaultOptions, options);
  },
});

module.exports = { inspect };
