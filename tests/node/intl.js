// Everyday calls, in six locales. A line has a label, and then what each case gives.

const LOCALES = ['en-US', 'de-DE', 'fr-FR', 'ja-JP', 'hi-IN', 'ar-EG'];
const show = (label, results) => console.log(`${label}: ${results.join(' | ')}`);
const parts = (list) => list.map((part) => Object.values(part).join('/')).join(' ');

const NUMBERS = [0, 1, -2.5, 0.256, 1234.567, 987654321];
const NUMBER_OPTIONS = [
  {},
  { style: 'percent' },
  { style: 'percent', minimumFractionDigits: 1, signDisplay: 'exceptZero' },
  ...['USD', 'EUR', 'JPY', 'INR', 'EGP', 'CHF'].map((currency) => ({ style: 'currency', currency })),
  ...['code', 'name', 'narrowSymbol'].map((currencyDisplay) => ({ style: 'currency', currency: 'CAD', currencyDisplay })),
  { style: 'currency', currency: 'USD', currencySign: 'accounting' },
  { style: 'currency', currency: 'USD', notation: 'compact' },
  ...['kilometer-per-hour', 'celsius', 'megabyte', 'liter', 'gram-per-day'].flatMap((unit) =>
    ['long', 'short', 'narrow'].map((unitDisplay) => ({ style: 'unit', unit, unitDisplay })),
  ),
  { notation: 'compact' },
  { notation: 'compact', compactDisplay: 'long' },
  { notation: 'scientific' },
  { maximumSignificantDigits: 3, useGrouping: false },
];

const DATES = [Date.UTC(2024, 0, 5, 3, 4, 5), Date.UTC(2025, 6, 20, 16, 30)].map((time) => new Date(time));
const STYLES = ['full', 'long', 'medium', 'short'];
const DATE_OPTIONS = [
  {},
  ...STYLES.flatMap((style) => [{ dateStyle: style }, { timeStyle: style }, { dateStyle: style, timeStyle: style }]),
  { year: 'numeric', month: '2-digit', day: '2-digit' },
  { year: 'numeric', month: 'long', day: 'numeric' },
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { weekday: 'short', month: 'short', day: 'numeric' },
  { year: 'numeric', month: 'long' },
  { month: 'long' },
  { hour: 'numeric', minute: '2-digit' },
  { hour: '2-digit', minute: '2-digit', hour12: false },
  { hour: 'numeric', minute: '2-digit', hour12: true },
  { hour: 'numeric', minute: 'numeric', second: 'numeric', fractionalSecondDigits: 3 },
  { month: 'short', day: 'numeric', hour: 'numeric', minute: 'numeric' },
  ...['short', 'long', 'shortOffset', 'longGeneric'].map((timeZoneName) => ({ hour: 'numeric', minute: 'numeric', timeZoneName })),
];

const WORDS = ['item10', 'item2', 'Item1', 'zebra', 'Äpfel', 'apple', 'côte', 'coté', 'りんご', 'アメ', 'आम', 'कमल', 'باب', 'أب'];

for (const locale of LOCALES) {
  console.log(`\n${locale}`);
  for (const options of NUMBER_OPTIONS) {
    show(Object.values(options), NUMBERS.map(new Intl.NumberFormat(locale, options).format));
  }
  const euros = new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' });
  show('euros', [parts(euros.formatToParts(-1234.5)), euros.formatRange(3, 5), euros.formatRange(3, 3)]);
  show('methods', [(1234.5).toLocaleString(locale), (10n ** 21n).toLocaleString(locale), [1000, 0.5].toLocaleString(locale)]);

  for (const options of DATE_OPTIONS) {
    const inZone = (timeZone) => DATES.map(new Intl.DateTimeFormat(locale, { ...options, timeZone }).format);
    show(Object.values(options), ['America/New_York', 'Asia/Kolkata'].flatMap(inZone));
  }
  const timeZone = 'Europe/Berlin';
  show('methods', ['', 'Date', 'Time'].map((kind) => DATES[1][`toLocale${kind}String`](locale, { timeZone })));
  for (const options of [{ dateStyle: 'medium' }, { dateStyle: 'long', timeStyle: 'short' }, { month: 'short', day: 'numeric' }]) {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone });
    show('range', [2, 48, 2000, 20000].map((hours) => format.formatRange(DATES[0], +DATES[0] + hours * 3600e3)));
  }

  for (const options of [{}, { numeric: true }, { caseFirst: 'upper' }]) {
    show('sorted', WORDS.toSorted(new Intl.Collator(locale, options).compare));
  }
  for (const sensitivity of ['base', 'accent', 'case', 'variant']) {
    show(sensitivity, ['A', 'á', 'b'].map((other) => 'a'.localeCompare(other, locale, { sensitivity })));
  }

  for (const type of ['cardinal', 'ordinal']) {
    const rules = new Intl.PluralRules(locale, { type });
    show(type, [0, 1, 1.5, 2, 3, 4, 11, 22, 100, 1e6].map((count) => rules.select(count)));
  }
  for (const style of ['long', 'short', 'narrow']) {
    for (const type of ['conjunction', 'disjunction', 'unit']) {
      const list = new Intl.ListFormat(locale, { type, style });
      show(`${style} ${type}`, [list.format(['A', 'B']), list.format(['A', 'B', 'C'])]);
    }
    for (const numeric of ['always', 'auto']) {
      const relative = new Intl.RelativeTimeFormat(locale, { style, numeric });
      const times = [[-1, 'day'], [2, 'day'], [0, 'second'], [-5, 'minute'], [1.5, 'hour'], [1, 'week'], [-3, 'month'], [1000, 'years']];
      show(`${style} ${numeric}`, times.map((time) => relative.format(...time)));
    }
  }
  for (const style of ['long', 'short', 'narrow', 'digital']) {
    show(style, [new Intl.DurationFormat(locale, { style }).format({ days: 1, hours: 2, minutes: 3, seconds: 45 })]);
  }
  const codes = { language: ['en-GB', 'pt-BR', 'zh-Hant', 'de-LI'], region: ['US', '419'], currency: ['EUR'], script: ['Cyrl'] };
  for (const [type, list] of Object.entries(codes)) {
    const names = new Intl.DisplayNames(locale, { type });
    show(type, list.map((code) => names.of(code)));
  }
}
