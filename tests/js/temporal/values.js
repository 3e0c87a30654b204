// Each class keeps its value exactly, to the ends of its range, and refuses what lies beyond.

const { Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime } = Temporal;

for (const [Class, ...texts] of [
  [Instant, '-271821-04-20T00:00:00Z', '1969-12-31T23:59:59.999999999Z', '+275760-09-13T00:00:00Z'],
  [PlainDate, '-271821-04-19', '2024-02-29[u-ca=hebrew]', '+275760-09-13'],
  [PlainTime, '00:00:00', '23:59:59.999999999'],
  [PlainDateTime, '-271821-04-19T00:00:00.000000001', '+275760-09-13T23:59:59.999999999[u-ca=roc]'],
  [PlainYearMonth, '-271821-04', '2024-02-10[u-ca=chinese]', '+275760-09'],
  [PlainMonthDay, '02-29', '1972-02-16[u-ca=hebrew]'],
  [ZonedDateTime, '1900-01-01T00:00:00-23:59[-23:59]', '2024-07-01T12:00:00+05:30[Asia/Calcutta][u-ca=indian]'],
  [Duration, '-P4294967295Y1M2W3DT4H5M6.007008009S', 'PT9007199254740991.999999999S'],
]) {
  for (const text of texts) {
    const value = Class.from(text);
    assertEqual([value.toString(), Class.from(value).toJSON()], [text, text]);
    assertThrows(() => value < value + 1, TypeError);
  }
}

assertThrows(() => new Instant(8640000000000000000001n), RangeError);
assertThrows(() => new Instant(1n << 200n), RangeError);
assertThrows(() => new PlainDate(2 ** 32 + 2024, 1, 1), RangeError);
assertThrows(() => new PlainDate(2024, 257, 1), RangeError);
assertThrows(() => new PlainTime(-1), RangeError);
assertThrows(() => new Duration(0, 0, 0, 1e300), RangeError);
assertEqual(`${PlainDateTime.from({ year: 2023, month: 258, day: 1e99, hour: -1, minute: 256 })}`, '2023-12-31T00:59:00');
assertEqual(`${PlainMonthDay.from({ year: 2 ** 40, month: 2, day: 29 })}`, '02-29');
assertEqual(`${PlainMonthDay.from({ year: 2 ** 40 + 1, month: 2, day: 29 })}`, '02-28');

// Calendars.
const passover = PlainDate.from({ calendar: 'hebrew', year: 5784, monthCode: 'M07', day: 15 });
assertEqual([`${passover.withCalendar('iso8601')}`, passover.month, passover.inLeapYear], ['2024-04-23', 8, true]);
const reiwa = PlainDate.from('2019-05-01[u-ca=japanese]');
assertEqual([reiwa.era, reiwa.eraYear, reiwa.subtract({ days: 1 }).era], ['reiwa', 1, 'heisei']);
assertEqual(new PlainDate(2024, 1, 1, 'ISLAMICC').calendarId, 'islamic-civil');
assertThrows(() => PlainDate.from('2024-01-01[u-ca=islamic]'), RangeError);
assertThrows(() => passover.until(reiwa), RangeError, 'The calendars differ: hebrew and japanese');

// Subclasses, receivers and messages.
class Birthday extends PlainDate {}
assertEqual([new Birthday(2000, 1, 31) instanceof Birthday, `${new Birthday(2000, 1, 31).add('P1M')}`], [true, '2000-02-29']);
assertThrows(() => PlainDate.prototype.add.call(new PlainTime(), 'P1D'), TypeError);
assertThrows(() => PlainDate(2000, 1, 1), TypeError);
assertThrows(() => passover.add('P1D', { overflow: 'wrap' }), RangeError, 'Invalid overflow: wrap');
assertEqual(new Date(-1).toTemporalInstant().epochNanoseconds, -1000000n);
assertThrows(() => new Date(NaN).toTemporalInstant(), RangeError);

// Getters that collect, between the reads of one bag.
let day = PlainDate.from('2023-12-25');
warm(() => {
  day = day.add({ get days() { return Array.from({ length: 50 }, () => ({})).length / 50; } });
});
assertEqual(`${day}`, '2024-01-14');
