const { decodeForm, encodeForm } = require('internal/web/percent');

const errors = () => require('internal/errors');
const clean = (value) => `${value}`.toWellFormed();

function parse(query) {
  return query
    .replace(/^\?/, '')
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const split = pair.includes('=') ? pair.indexOf('=') : pair.length;
      return [decodeForm(pair.slice(0, split)), decodeForm(pair.slice(split + 1))];
    });
}

function pairFrom(item) {
  const pair = typeof item === 'object' && item?.[Symbol.iterator] ? [...item] : [];
  if (pair.length === 2) return pair.map(clean);
  throw errors().coded(
    TypeError,
    'ERR_INVALID_TUPLE',
    'Each query pair must be an iterable [name, value] tuple',
  );
}

/** An iterator that sees later changes. */
class ParameterIterator extends Iterator {
  #itemAt;
  #index = 0;

  /** @param {(index: number) => unknown} itemAt */
  constructor(itemAt) {
    super();
    this.#itemAt = itemAt;
  }

  next() {
    const value = this.#itemAt(this.#index);
    if (value !== undefined) this.#index++;
    return { value, done: value === undefined };
  }

  get [Symbol.toStringTag]() {
    return 'URLSearchParams Iterator';
  }

  [Symbol.for('nodejs.util.inspect.custom')](_, options, inspect) {
    const rest = new ParameterIterator(this.#itemAt).drop(this.#index).toArray();
    return `${this[Symbol.toStringTag]} { ${rest.map((item) => inspect(item, options)).join(', ')} }`;
  }
}

class URLSearchParams {
  #pairs = [];
  #onChange;

  /** @param {string | Iterable<[string, string]> | Record<string, string>} [source] */
  constructor(source = undefined) {
    if (source == null) return;
    if (Object(source) !== source) this.#pairs = parse(clean(source));
    else if (source[Symbol.iterator]) this.#pairs = Array.from(source, pairFrom);
    else this.#pairs = Object.entries(source).map(pairFrom);
  }

  static {
    /** Parameters that follow a URL's query, and a function that gives them a new one. */
    exports.link = (query, onChange) => {
      const parameters = new URLSearchParams(query);
      parameters.#onChange = onChange;
      return { parameters, reset: (next) => void (parameters.#pairs = parse(next)) };
    };
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.(this.#serialize());
  }

  #serialize() {
    return this.#pairs.map((pair) => pair.map(encodeForm).join('=')).join('&');
  }

  get size() {
    return this.#pairs.length;
  }

  /** @type {(name: string, value: string) => void} */
  append(name, value) {
    if (arguments.length < 2) throw errors().missingArguments('name', 'value');
    this.#pairs.push([clean(name), clean(value)]);
    this.#replace(this.#pairs);
  }

  /** @type {(name: string, value?: string) => void} */
  delete(name, value = undefined) {
    const isMatch = matcher(name, value);
    this.#replace(this.#pairs.filter((pair) => !isMatch(pair)));
  }

  /** @type {(name: string) => string | null} */
  get(name) {
    if (arguments.length < 1) throw errors().missingArguments('name');
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  /** @type {(name: string) => string[]} */
  getAll(name) {
    return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  /** @type {(name: string, value?: string) => boolean} */
  has(name, value = undefined) {
    return this.#pairs.some(matcher(name, value));
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    if (arguments.length < 2) throw errors().missingArguments('name', 'value');
    const isMatch = matcher(name);
    const first = this.#pairs.findIndex(isMatch);
    const others = this.#pairs.filter((pair) => !isMatch(pair));
    this.#replace(
      others.toSpliced(first < 0 ? others.length : first, 0, [clean(name), clean(value)]),
    );
  }

  sort() {
    this.#replace(
      this.#pairs.sort(([left], [right]) => Number(left > right) - Number(left < right)),
    );
  }

  entries() {
    return new ParameterIterator((index) => this.#pairs[index]?.slice());
  }

  keys() {
    return new ParameterIterator((index) => this.#pairs[index]?.[0]);
  }

  values() {
    return new ParameterIterator((index) => this.#pairs[index]?.[1]);
  }

  /** @type {(callback: (value: string, name: string, all: URLSearchParams) => void, receiver?: unknown) => void} */
  forEach(callback, receiver = undefined) {
    require('internal/validate').callback(callback, 'callback');
    for (const [name, value] of this.entries()) callback.call(receiver, value, name, this);
  }

  toString() {
    return this.#serialize();
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const items = this.#pairs.map((pair) =>
      pair.map((text) => inspect(text, options)).join(' => '),
    );
    const isLong = items.join(', ').length > options.breakLength;
    const body = isLong ? `\n  ${items.join(',\n  ')} ` : items.map((item) => ` ${item}`).join(',');
    return `${this.constructor.name} {${body}${items.length > 0 && !isLong ? ' ' : ''}}`;
  }
}

function matcher(name, value) {
  const [wantedName, wantedValue] = [clean(name), value === undefined ? undefined : clean(value)];
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
}

URLSearchParams.prototype[Symbol.iterator] = URLSearchParams.prototype.entries;
exports.URLSearchParams = require('internal/web/interface')(URLSearchParams);
