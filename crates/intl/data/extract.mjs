// Prints `cldr.txt`: what ECMA-402 needs of CLDR, and ICU4X's data lacks. See `docs/intl.md`.
//
// A line is `table/locale`, and then keys and values, all parted by tabs. Lines are sorted. An entry
// is left out if a look-up would inherit the same value.

import { readFileSync, readdirSync } from 'node:fs';

/** @typedef {Record<string, string | undefined>} Entries */

const packages = process.argv[2];
const ROOT = 'und';
const WIDTHS = ['short', 'long', 'narrow'];
const STYLES = ['full', 'long', 'medium', 'short'];
const UNITS = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit
  gigabyte gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter
  microsecond mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce
  percent petabyte pound second stone terabit terabyte week yard year`.split(/\s+/);
const FIELDS = {
  era: 'era',
  year: 'year',
  quarter: 'quarter',
  month: 'month',
  weekOfYear: 'week',
  weekday: 'weekday',
  day: 'day',
  dayPeriod: 'dayperiod',
  hour: 'hour',
  minute: 'minute',
  second: 'second',
  timeZoneName: 'zone',
};
const CALENDARS = { gregorian: 'gregory', 'ethiopic-amete-alem': 'ethioaa' };

/** @type {(path: string) => any} */
const read = (path) => JSON.parse(readFileSync(`${packages}/cldr-${path}.json`, 'utf8'));
/** @type {(name: string) => any} */
const supplemental = (name) => read(`core/supplemental/${name}`).supplemental[name];
/** @type {(kind: string, locale: string, file: string) => any} */
const main = (kind, locale, file) => read(`${kind}-full/main/${locale}/${file}`).main[locale];
/** @type {(object: object | undefined, convert: (key: string, value: any) => any[][]) => Entries} */
const collect = (object, convert) =>
  Object.fromEntries(Object.entries(object ?? {}).flatMap(([key, value]) => convert(key, value)));

/** @type {Map<string, string>} */
const parents = new Map();
/** @type {Map<string, Entries>} */
const rows = new Map();

/** @type {(locale: string) => string[]} */
const lineage = (locale) => (locale === ROOT ? [ROOT] : [locale, ...lineage(parents.get(locale))]);

/**
 * Adds to the first table. A look-up tries the whole lineage in each table in turn.
 * @type {(tables: string[], locale: string, entries: Entries) => void}
 */
function add(tables, locale, entries) {
  const path = tables.flatMap((table) => lineage(locale).map((name) => `${table}/${name}`));
  for (const [key, value] of Object.entries(entries)) {
    const inherited = path.map((row) => rows.get(row)?.[key]).find((found) => found !== undefined);
    if (value === undefined || value === inherited) continue;
    if (!rows.has(path[0])) rows.set(path[0], {});
    rows.get(path[0])[key] = value;
  }
}

/** @type {() => string[]} The locales that have data of their own, parents first. */
function findLocales() {
  const covered = read('core/coverageLevels').effectiveCoverageLevels;
  const own = read('core/availableLocales').availableLocales.full.filter((name) => covered[name]);
  const exceptions = supplemental('parentLocales').parentLocale;
  const likely = supplemental('likelySubtags');
  const shorten = (name) => name.split('-').slice(0, -1).join('-') || ROOT;
  const parentOf = (name) => {
    const parent = exceptions[name] ?? shorten(name);
    return parent === ROOT || own.includes(parent) ? parent : parentOf(parent);
  };
  for (const name of own) if (name !== ROOT) parents.set(name, parentOf(name));
  const locales = [ROOT, ...parents.keys()].sort((a, b) => lineage(a).length - lineage(b).length);
  for (const name of read('core/defaultContent').defaultContent) {
    if (parents.has(shorten(name))) parents.set(name, shorten(name));
  }
  // ECMA-402 wants `zh-TW` wherever there is `zh-Hant-TW`.
  for (const name of Array.from(parents.keys())) {
    const [language, script, region] = name.split('-');
    const short = `${language}-${region}`;
    if (script?.length !== 4 || !region || parents.has(short)) continue;
    const usual = `${language}-${(likely[short] ?? likely[language]).split('-')[1]}-${region}`;
    parents.set(short, parents.has(usual) ? usual : name);
  }
  for (const [name, parent] of parents) rows.set(`locale/${name}`, { parent });
  return locales;
}

/** @type {(numbers: any, system: string) => Entries} */
function numberSymbols(numbers, system) {
  const part = (name) => numbers[`${name}-numberSystem-${system}`];
  const symbols = part('symbols');
  const wanted = `decimal group percentSign plusSign minusSign approximatelySign exponential infinity
    nan currencyDecimal currencyGroup`.split(/\s+/);
  return {
    ...Object.fromEntries(wanted.map((name) => [name, symbols[name]])),
    decimalPattern: part('decimalFormats').standard,
    percentPattern: part('percentFormats').standard,
    currencyPattern: part('currencyFormats').standard,
    accountingPattern: part('currencyFormats').accounting,
    range: part('miscPatterns').range,
  };
}

/** @type {(locale: string) => void} */
function addNumbers(locale) {
  const { numbers } = main('numbers', locale, 'numbers');
  add(['numbers'], locale, {
    system: numbers.defaultNumberingSystem,
    minimumGrouping: numbers.minimumGroupingDigits,
    ...numberSymbols(numbers, 'latn'),
  });
  for (const key of Object.keys(numbers)) {
    const system = /^symbols-numberSystem-(\w+)$/.exec(key)?.[1];
    if (system) add([`numbers.${system}`, 'numbers'], locale, numberSymbols(numbers, system));
  }
  const { currencies } = main('numbers', locale, 'currencies').numbers;
  const peculiarities = (code, currency) =>
    ['pattern', 'decimal', 'group'].map((name) => [`${code}.${name}`, currency[name]]);
  add(['currencies'], locale, collect(currencies, peculiarities));
  // ICU4X's symbols miss that a locale prefers the code to a symbol of its parent's.
  const hasSymbol = (code) => lineage(locale).some((name) => rows.get(`symbols/${name}`)?.[code]);
  const symbol = (code, currency) =>
    currency.symbol === code && !hasSymbol(code) ? [] : [[code, currency.symbol]];
  add(['symbols'], locale, collect(currencies, symbol));
  const narrow = (code, currency) => [[code, currency['symbol-alt-narrow']]];
  add(['symbols.narrow'], locale, collect(currencies, narrow));
}

/** The root has signs for the two kinds of Arabic digits, which the packages give only where used. */
function addArabicSigns() {
  for (const [system, user] of Object.entries({ arab: 'ar-EG', arabext: 'ps' })) {
    const symbols = numberSymbols(main('numbers', user, 'numbers').numbers, system);
    const { decimal, group, percentSign, plusSign, minusSign } = symbols;
    add([`numbers.${system}`], ROOT, { decimal, group, percentSign, plusSign, minusSign });
  }
}

/** @type {(unit: Entries) => string} The usual pattern, and then `|form:pattern` for the others. */
function unitForms(unit) {
  const other = unit['unitPattern-count-other'];
  const forms = ['zero', 'one', 'two', 'few', 'many']
    .map((form) => [form, unit[`unitPattern-count-${form}`]])
    .concat([['per', unit.perUnitPattern]])
    .filter(([, pattern]) => pattern && pattern !== other);
  return [other, ...forms.map((pair) => pair.join(':'))].join('|');
}

/** @type {(locale: string) => void} */
function addUnits(locale) {
  const { units } = main('units', locale, 'units');
  for (const width of WIDTHS) {
    const entries = collect(units[width], (key, unit) => {
      const name = key.slice(key.indexOf('-') + 1);
      if (key === 'per') return [[key, unit.compoundUnitPattern]];
      const isSanctioned = name.split('-per-').every((part) => UNITS.includes(part));
      return isSanctioned && unit['unitPattern-count-other'] ? [[name, unitForms(unit)]] : [];
    });
    add([`units.${width}`, 'units.short'], locale, entries);
  }
}

/** @type {(formats: any) => Entries} */
const intervals = (formats) =>
  collect(formats.intervalFormats, (skeleton, patterns) =>
    Object.entries(/^[GyMEdBhHmv]+$/.test(skeleton) ? patterns : {})
      .filter(([field]) => field.length === 1)
      .map(([field, pattern]) => [`${skeleton}.${field.replace('H', 'h')}`, pattern]),
  );

/** @type {(locale: string, names: any) => Entries} `hour:name|…`, by the hour where each starts. */
function dayPeriods(locale, names) {
  const all = read('core/supplemental/dayPeriods').supplemental.dayPeriodRuleSet;
  const rules = all[locale] ?? all[locale.split('-')[0]];
  const starts = Object.entries(rules ?? {})
    .filter(([period, rule]) => rule['_from'] && names.wide[period])
    .map(([period, rule]) => [Number.parseInt(rule['_from']), period])
    .sort(([a], [b]) => a - b);
  const list = (width) => starts.map(([hour, period]) => `${hour}:${names[width][period]}`).join('|');
  return starts.length ? collect(names, (width) => [[width, list(width)]]) : {};
}

/** @type {(locale: string) => void} */
function addDates(locale) {
  const calendar = (name) => main('dates', locale, `ca-${name}`).dates.calendars[name];
  const gregorian = calendar('gregorian');
  const formats = gregorian.dateTimeFormats;
  const text = (pattern) => pattern['_value'] ?? pattern;
  for (const style of STYLES) {
    add(['styles'], locale, {
      [`date.${style}`]: text(gregorian.dateFormats[style]),
      [`time.${style}`]: text(gregorian.timeFormats[style]),
      [`both.${style}`]: gregorian['dateTimeFormats-atTime'].standard[style],
    });
  }
  const { gmtFormat, hourFormat } = main('dates', locale, 'timeZoneNames').dates.timeZoneNames;
  add(['periods'], locale, dayPeriods(locale, gregorian.dayPeriods.format));
  add(['styles'], locale, {
    gmtFormat,
    hourFormat,
    range: formats.intervalFormats.intervalFormatFallback,
    rangeInDay: formats.medium,
    ...collect(formats.appendItems, (field, pattern) => [[`append.${field}`, pattern]]),
  });
  const usable = (skeleton, pattern) =>
    /^[GyMEcdBhHmsv]+$/.test(skeleton) ? [[skeleton, text(pattern)]] : [];
  add(['skeletons'], locale, collect(formats.availableFormats, usable));
  add(['intervals'], locale, intervals(formats));
  add(['intervals.generic', 'intervals'], locale, intervals(calendar('generic').dateTimeFormats));
}

/** @type {(locale: string) => void} */
function addNames(locale) {
  const { fields } = main('dates', locale, 'dateFields').dates;
  for (const suffix of ['', '-short', '-narrow']) {
    const names = collect(FIELDS, (name, field) => [[name, fields[field + suffix].displayName]]);
    add([`fields${suffix.replace('-', '.')}`, 'fields'], locale, names);
  }
  const names = main('localenames', locale, 'localeDisplayNames').localeDisplayNames;
  const { localePattern, localeSeparator } = names.localeDisplayPattern;
  add(['names'], locale, { localePattern, localeSeparator });
  const calendar = (name, text) => (name === 'core' ? [] : [[CALENDARS[name] ?? name, text]]);
  const isName = ([name, text]) => typeof text === 'string' && !/-(alt|core)/.test(name);
  const calendars = Object.entries(names.types?.calendar ?? {}).filter(isName);
  add(['calendars'], locale, collect(Object.fromEntries(calendars), calendar));
}

/** The preferred values of the keywords in a language tag, and the time zones of each region. */
function addKeywords() {
  const zones = {};
  for (const file of readdirSync(`${packages}/cldr-bcp47/bcp47`)) {
    const { u, t } = read(`bcp47/bcp47/${file.replace('.json', '')}`).keyword;
    for (const [key, types] of Object.entries({ ...u, ...t })) {
      for (const [type, about] of Object.entries(types)) {
        if (type.startsWith('_')) continue;
        const { _alias: alias, _preferred: preferred, _iana: iana, _region: region } = about;
        const aliases = alias?.split(' ') ?? [];
        for (const old of preferred ? [type] : aliases.map((name) => name.toLowerCase())) {
          const isAlias = /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/.test(old) && (preferred || !types[old]);
          if (isAlias) add([`aliases.${key}`], ROOT, { [old]: preferred ?? type });
        }
        if (key !== 'tz' || about['_deprecated'] || ['unk', 'gmt'].includes(type)) continue;
        const name = (iana ?? aliases[0]).replace('Etc/UTC', 'UTC');
        const place = /^(Etc|UTC)/.test(name) ? '001' : (region ?? type.slice(0, 2).toUpperCase());
        (zones[place] ??= []).push(name);
      }
    }
  }
  add(['zones'], ROOT, collect(zones, (region, names) => [[region, names.sort().join(' ')]]));
}

function addPreferences() {
  const cycles = (region, { _preferred: preferred, _allowed: allowed }) => [
    [region, `${preferred} ${allowed}`],
  ];
  add(['hours'], ROOT, collect(supplemental('timeData'), cycles));
  const calendars = (region, names) => [
    [region, names.map((name) => CALENDARS[name] ?? name).join(' ')],
  ];
  add(['preferredCalendars'], ROOT, collect(supplemental('calendarPreferenceData'), calendars));
  const digits = (name, about) => [[name, about['_digits']]];
  add(['digits'], ROOT, collect(supplemental('numberingSystems'), digits));
  add(['values'], ROOT, {
    currency: Object.keys(main('numbers', 'en', 'currencies').numbers.currencies).join(' '),
    unit: UNITS.join(' '),
  });
}

const locales = findLocales();
addArabicSigns();
// An entry can be left out only once all that it might inherit is there.
for (const step of [addNumbers, addUnits, addDates, addNames]) locales.forEach(step);
addKeywords();
addPreferences();

const lines = Array.from(rows, ([name, entries]) => [name, ...Object.entries(entries).flat()]);
process.stdout.write(lines.map((cells) => `${cells.join('\t')}\n`).sort().join(''));
