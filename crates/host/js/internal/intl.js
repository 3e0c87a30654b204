// The two parts of `Intl` that programs need to measure and to sort text. The other constructors are
// absent, so that a library which looks for one takes its other path.

const DEFAULT_LOCALE = 'en-US';
const GRANULARITIES = ['grapheme', 'word', 'sentence'];

const localeOf = (locales) => `${[locales].flat()[0] ?? DEFAULT_LOCALE}`;
const supportedLocalesOf = (locales = []) => [locales].flat().map(String);
const tag = (object, value) =>
  Object.defineProperty(object, Symbol.toStringTag, { value, configurable: true });

class Segments {
  #input;
  #granularity;

  /** @type {(input: string, granularity: string) => Segments} */
  constructor(input, granularity) {
    this.#input = input;
    this.#granularity = granularity;
  }

  *[Symbol.iterator]() {
    let index = 0;
    for (const length of binding('text').segmentLengths(this.#input, this.#granularity)) {
      const data = { segment: this.#input.slice(index, index + length), index, input: this.#input };
      if (this.#granularity === 'word') data.isWordLike = /[\p{L}\p{N}]/u.test(data.segment);
      yield data;
      index += length;
    }
  }

  /** @type {(position?: number) => object | undefined} */
  containing(position) {
    const wanted = Math.trunc(position) || 0;
    return this[Symbol.iterator]().find(
      ({ index, segment }) => index <= wanted && wanted < index + segment.length,
    );
  }
}

class Segmenter {
  #options;

  /** @type {(locales?: string | string[], options?: { granularity?: string }) => Segmenter} */
  constructor(locales, { granularity = 'grapheme' } = {}) {
    if (!GRANULARITIES.includes(granularity)) {
      throw new RangeError(
        `Value ${granularity} out of range for Intl.Segmenter options property granularity`,
      );
    }
    this.#options = { locale: localeOf(locales), granularity };
  }

  /** @type {(input: string) => Segments} */
  segment(input) {
    return new Segments(`${input}`, this.#options.granularity);
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}

const collations = new WeakMap();

/**
 * @constructor
 * @param {string | string[]} [locales]
 * @param {object} [options]
 */
function Collator(locales, options = {}) {
  if (!new.target) return new Collator(locales, options);
  const {
    usage = 'sort',
    sensitivity = 'variant',
    ignorePunctuation,
    numeric,
    caseFirst = 'false',
  } = options;
  const locale = localeOf(locales);
  const resolved = {
    locale,
    usage,
    sensitivity,
    ignorePunctuation: Boolean(ignorePunctuation),
    collation: 'default',
    numeric: Boolean(numeric),
    caseFirst,
  };
  const compare = (left, right) => `${left}`.localeCompare(right, locale, resolved);
  // This refuses a wrong locale or option.
  compare('', '');
  collations.set(this, { resolved, compare });
}

Object.defineProperties(Collator.prototype, {
  compare: {
    get() {
      return collations.get(this)?.compare;
    },
    configurable: true,
  },
  resolvedOptions: {
    value() {
      return { ...collations.get(this).resolved };
    },
    writable: true,
    configurable: true,
  },
});

for (const Class of [Collator, Segmenter]) {
  tag(Object.assign(Class, { supportedLocalesOf }).prototype, `Intl.${Class.name}`);
  Object.defineProperty(exports, Class.name, { value: Class, writable: true, configurable: true });
}
tag(exports, 'Intl');
