// Corners of the grammar and of the options.

const { Duration, Instant, PlainDate, PlainTime } = Temporal;

// A time needs its `T` only where the whole of it could be a date.
assertEqual(['1231+05:30', '123045-00:00', '12-14:12'].map((text) => PlainTime.from(text).hour), [12, 12, 12]);
for (const text of ['1231', '2020-12[UTC]', '2020-01-31', '12:30Z']) assertThrows(() => PlainTime.from(text), RangeError);

const date = new PlainDate(2020, 1, 1);
assertEqual(date.withCalendar('1231+05:30[u-ca=roc]').calendarId, 'roc');
assertEqual(date.toZonedDateTime('2020-01-01T00Z').timeZoneId, 'UTC');
assertEqual(date.toZonedDateTime('America/La_Paz').offset, '-04:00');
for (const text of ['T12:30Z[UTC]', '2020-01-01T00:00:00.0123456789[UTC]']) {
  assertThrows(() => date.withCalendar(text), RangeError);
  assertThrows(() => date.toZonedDateTime(text), RangeError);
}

assertEqual(`${Duration.from('p1mT1m')}`, 'P1MT1M');
assertThrows(() => Duration.from('P1M2m'), RangeError, 'Cannot convert "P1M2m" to a Duration: a unit is repeated');

for (const value of [new PlainTime(), new Instant(0n), new Duration()]) {
  assertThrows(() => value.round('auto'), RangeError, 'Invalid smallestUnit: auto');
}

// Counting the months of the Chinese calendar has a limit.
const start = PlainDate.from('2000-02-05[u-ca=chinese]');
const far = start.add({ years: 200000 });
assertEqual(start.until(start.add({ years: 19 }), { largestUnit: 'month' }).months, 235);
assertEqual(start.until(far, { largestUnit: 'year' }).years, 200000);
assertThrows(() => start.until(far, { smallestUnit: 'month' }), RangeError);
assertThrows(() => Duration.from({ months: 3e6 }).round({ smallestUnit: 'day', relativeTo: start }), RangeError);
assertThrows(() => Duration.from({ hours: 2e9 }).total({ unit: 'month', relativeTo: start }), RangeError);
