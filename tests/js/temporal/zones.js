// Offsets and transitions, also in years that no database lists.

const zoned = (text, options) => Temporal.ZonedDateTime.from(text, options);
const transition = (text, direction) => `${zoned(text).getTimeZoneTransition(direction)}`.split('[')[0];
const choices = (text) =>
  ['earlier', 'compatible', 'later'].map((disambiguation) => `${zoned(text, { disambiguation })}`.split('[')[0]);

assertEqual(choices('2024-03-10T02:30[America/New_York]'), [
  '2024-03-10T01:30:00-05:00',
  '2024-03-10T03:30:00-04:00',
  '2024-03-10T03:30:00-04:00',
]);
assertEqual(choices('2024-11-03T01:30[America/New_York]'), [
  '2024-11-03T01:30:00-04:00',
  '2024-11-03T01:30:00-04:00',
  '2024-11-03T01:30:00-05:00',
]);
assertEqual(choices('2011-12-30T12:00[Pacific/Apia]')[1], '2011-12-31T12:00:00+14:00');
assertEqual(`${zoned('2018-11-04[America/Sao_Paulo]').toPlainTime()}`, '01:00:00');
assertEqual(zoned('2024-10-06[Australia/Lord_Howe]').hoursInDay, 23.5);
assertEqual(zoned('-200000-01-01[Europe/Paris]').offset, '+00:09:21');

assertEqual(transition('2024-03-31T03:00[Europe/Paris]', 'previous'), '2023-10-29T02:00:00+01:00');
assertEqual(transition('2024-03-31T03:00:00.000000001[Europe/Paris]', 'previous'), '2024-03-31T03:00:00+02:00');
assertEqual(transition('2024-03-31T03:00[Europe/Paris]', 'next'), '2024-10-27T02:00:00+01:00');
assertEqual(transition('+202024-01-01[Europe/Paris]', 'next'), '+202024-03-31T03:00:00+02:00');
assertEqual(transition('+202024-01-01[Europe/Paris]', 'previous'), '+202023-10-29T02:00:00+01:00');
assertEqual(transition('+275760-09-01[Europe/Paris]', 'next'), 'null');
assertEqual(transition('+202024-01-01[Asia/Tokyo]', 'previous'), '1951-09-09T00:00:00+09:00');
assertEqual(transition('-200000-01-01[Asia/Tokyo]', 'next'), '1888-01-01T00:00:00+09:00');
assertEqual(transition('-200000-01-01[Asia/Tokyo]', 'previous'), 'null');

// A link keeps its name, and equals its zone.
const kiev = zoned('2024-01-01[europe/kiev]');
assertEqual([kiev.timeZoneId, kiev.equals(kiev.withTimeZone('Europe/Kyiv'))], ['Europe/Kiev', true]);
assertThrows(() => kiev.withTimeZone('Mars/Olympus'), RangeError);

// `Date` agrees, in whatever zone this runs.
const now = Temporal.Now.zonedDateTimeISO();
assertEqual(now.offsetNanoseconds / -6e10 + 0, new Date(now.epochMilliseconds).getTimezoneOffset() + 0);
