// The processor time of common uses of `Intl`, in milliseconds. It runs under Node too.

const COUNT = 100_000;

let seed = 1;
/** @type {(limit: number) => number} */
const random = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
/** @type {(letters: string) => string[]} */
const words = (letters) =>
  Array.from({ length: COUNT }, () =>
    Array.from({ length: 4 + random(9) }, () => letters[random(letters.length)]).join(''),
  );

const ascii = words('abcdefghijklmnopqrstuvwxyzABCDE012');
const accented = words('abcdefghijklmnopqrstuvwxyzäöüéßłč');
const numbers = Array.from({ length: COUNT }, () => random(1e9) / 100);
const dates = numbers.map((number) => new Date(number * 2e5));
const euros = { style: 'currency', currency: 'EUR' };

const CASES = {
  'sort, localeCompare, ASCII': () => ascii.toSorted((a, b) => a.localeCompare(b)),
  'sort, localeCompare, accented': () => accented.toSorted((a, b) => a.localeCompare(b)),
  'sort, localeCompare, sv': () => accented.toSorted((a, b) => a.localeCompare(b, 'sv')),
  'sort, numeric Collator': () => ascii.toSorted(new Intl.Collator('en', { numeric: true }).compare),
  'Number toLocaleString': () => numbers.map((number) => number.toLocaleString()),
  'Number toLocaleString, euros': () => numbers.map((it) => it.toLocaleString('de-DE', euros)),
  'Date toLocaleString': () => dates.map((date) => date.toLocaleString()),
};

for (const [name, run] of Object.entries(CASES)) {
  const times = [1, 2, 3].map(() => {
    const before = process.cpuUsage();
    run();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  console.log(name.padEnd(32), Math.min(...times).toFixed(0).padStart(6));
}
