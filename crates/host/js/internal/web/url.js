// `URL`. It holds the text of each part, and a setter has the whole parsed again.

const native = binding('url');
const errors = () => require('internal/errors');

const PARTS = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
];
const SEARCH = PARTS.indexOf('search');

const parse = (input, base) => native.parse(`${input}`, base === undefined ? undefined : `${base}`);

function parseOrThrow(input, base) {
  const parts = parse(input, base);
  if (parts) return parts;
  const error = new TypeError('Invalid URL');
  throw Object.assign(
    error,
    { code: 'ERR_INVALID_URL', input: `${input}` },
    base !== undefined && { base: `${base}` },
  );
}

class URL {
  #parts;
  /** Its `URLSearchParams`, and a function that gives those a new query. */
  #link;

  /** @type {(input: string | URL, base?: string | URL) => URL} */
  constructor(input, base = undefined) {
    if (arguments.length === 0) throw errors().missingArguments('url');
    this.#parts = parseOrThrow(input, base);
  }

  /** @type {(input: string, base?: string) => boolean} */
  static canParse(input, base = undefined) {
    return parse(input, base) !== undefined;
  }

  /** @type {(input: string, base?: string) => URL | null} */
  static parse(input, base = undefined) {
    return parse(input, base) ? new URL(input, base) : null;
  }

  #update(name, value) {
    this.#parts = native.update(this.#parts[0], name, value) ?? this.#parts;
  }

  static {
    PARTS.forEach((name, index) => {
      function get() {
        return this.#parts[index];
      }
      function set(value) {
        if (name === 'href') this.#parts = parseOrThrow(value);
        else this.#update(name, `${value}`);
        if (name === 'href' || name === 'search') this.#link?.reset(this.#parts[SEARCH]);
      }
      Object.defineProperty(this.prototype, name, {
        get,
        set: name === 'origin' ? undefined : set,
        configurable: true,
      });
    });
  }

  get searchParams() {
    const onChange = (query) => this.#update('search', query && `?${query}`);
    this.#link ??= require('internal/web/search_params').link(this.#parts[SEARCH], onChange);
    return this.#link.parameters;
  }

  toString() {
    return this.#parts[0];
  }

  toJSON() {
    return this.#parts[0];
  }
}

Object.assign(
  URL,
  require('internal/unsupported').unsupportedFunctions('URL', 'createObjectURL revokeObjectURL'),
);
module.exports = require('internal/web/interface')(
  URL,
  PARTS.toSpliced(SEARCH + 1, 0, 'searchParams'),
);
