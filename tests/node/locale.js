const segments = (text, granularity) => Array.from(new Intl.Segmenter('en', { granularity }).segment(text), ({ segment }) => segment);
console.log(segments('e\u0301👩‍👩‍👧🇩🇪\r\n'), segments("It's 3.5, no?", 'word'), segments('One. Two!', 'sentence'));
console.log(new Intl.Segmenter('en', { granularity: 'word' }).segment('a bc').containing(3));

const names = ['z', 'a10', 'ä', 'A2', 'a2'];
for (const [locale, options] of [[], ['sv'], ['en', { numeric: true }], [['en'], { caseFirst: 'upper' }]]) {
  console.log(names.toSorted(new Intl.Collator(locale, options).compare), names.toSorted((left, right) => left.localeCompare(right, locale, options)));
}
console.log(['base', 'accent', 'case', 'variant'].map((sensitivity) => ['A', 'á'].map((other) => 'a'.localeCompare(other, undefined, { sensitivity }))));

process.env.TZ = 'UTC';
console.log(new Date(0).getHours());
process.env.TZ = 'JST-9';
console.log(new Date(0).getHours());

for (const zone of ['Europe/Berlin', 'America/New_York', 'Etc/UTC']) {
  process.env.TZ = zone;
  console.log(new Date(0).toLocaleString(), new Date(1e12).toString(), Intl.DateTimeFormat().resolvedOptions().timeZone);
}
