// Values at the edges of what `Intl` takes, and its limits.

const format = (value, options) => new Intl.NumberFormat('en', { useGrouping: false, ...options }).format(value);

// A string is exact, however long, and its last digit still decides a rounding.
assertEqual(format(`0.5${'0'.repeat(5000)}`, { maximumFractionDigits: 0, roundingMode: 'halfEven' }), '0');
assertEqual(format(`0.5${'0'.repeat(5000)}1`, { maximumFractionDigits: 0, roundingMode: 'halfEven' }), '1');
assertEqual(format(`${'0'.repeat(70000)}12e-1`), '1.2');
assertEqual(format(`1${'0'.repeat(70000)}e-70000`), '1');
assertEqual(['1e400', '-1e-400', ' 0x1fffffffffffff1 ', '\u2003+.5\n', 'x'].map((text) => format(text)), ['∞', '-0', '144115188075855857', '0.5', 'NaN']);
assertEqual(format(Number.MAX_VALUE).length, 309);
assertEqual(format(Number.MIN_VALUE, { notation: 'engineering' }), '5E-324');
assertEqual(format(999_999.9, { notation: 'compact' }), '1M');
assertEqual(format(10n ** 29_999n, { style: 'percent' }).length, 30_003);
assertEqual(format(10n ** 300n, { notation: 'scientific', style: 'unit', unit: 'meter' }), '1E300 m');
assertThrows(() => format(10n ** 30_000n), RangeError);

assertEqual(Intl.getCanonicalLocales(`en-x${'-a'.repeat(510)}`)[0].length, 1024);
assertThrows(() => Intl.getCanonicalLocales(`en-x${'-a'.repeat(511)}`), RangeError);
assertEqual(new Intl.Locale('abcdefgh-Latn').maximize().toString(), 'abcdefgh-Latn');

// Every calendar reaches both ends of time, in the zones that are furthest out.
for (const calendar of Intl.supportedValuesOf('calendar')) {
  for (const [time, timeZone] of [[-8.64e15, '-23:59'], [8.64e15, '+23:59']]) {
    const parts = new Intl.DateTimeFormat('en', { calendar, timeZone, dateStyle: 'full', timeStyle: 'full' }).formatToParts(time);
    const types = parts.map(({ type }) => type.replace('relatedYear', 'year'));
    assertEqual(['year', 'month', 'day', 'weekday'].filter((type) => !types.includes(type)), []);
    assertEqual(parts.at(-1).value, `GMT${timeZone}`);
  }
}

const date = new Date(Date.UTC(2024, 2, 5, 12));
const inCalendar = (locale, dateStyle) => date.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
assertEqual(inCalendar('en-u-ca-hebrew'), '25 Adar I 5784');
assertEqual(inCalendar('ja-u-ca-hebrew', 'long'), 'AM5784年6月25日');
assertEqual(inCalendar('he-u-ca-hebrew', 'long'), 'כ״ה באדר א׳ תשפ״ד');
assertEqual(inCalendar('ja-u-ca-japanese', 'long'), '令和6年3月5日');
assertEqual(inCalendar('th'), '5/3/2567');
assertEqual(inCalendar('fa'), '۱۴۰۲/۱۲/۱۵');

// Lone surrogates pass through.
assertEqual(new Intl.ListFormat('es').format(['\ud800', 'Irene']), '\ud800 e Irene');
assertEqual('i\udc00i'.toLocaleUpperCase('tr'), 'İ\udc00İ');

// Segments are found in batches, whose seams must not show.
const lengths = (text, granularity) => Array.from(new Intl.Segmenter('en', { granularity }).segment(text), (it) => it.segment.length);
assertEqual(lengths(`a${'🇩🇪'.repeat(600)}`, 'grapheme'), [1, ...Array(600).fill(4)]);
assertEqual(lengths("can't 3.14 ".repeat(200), 'word'), Array(200).fill([5, 1, 4, 1]).flat());
assertEqual(lengths(`${'a'.repeat(5000)} b`, 'word'), [5000, 1, 1]);
assertEqual(lengths(`Hm. Say etc. ${'1 '.repeat(2000)}more.`, 'sentence'), [4, 4014]);

// Formatters are shared, but options are read at every call.
const options = { maximumFractionDigits: 1 };
assertEqual((1.26).toLocaleString('de', options), '1,3');
options.maximumFractionDigits = 2;
assertEqual((1.26).toLocaleString('de', options), '1,26');
