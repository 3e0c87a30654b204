// Keeps making functions, shapes, strings, regular expressions and realms, none of which stay
// reachable. It fails unless memory and machine code level off. Run it with --shell [-- ROUNDS].

const ROUNDS = Number(globalThis.arguments?.[0] ?? 12000);
const PERIODS = 8;
/** How much the second half's peak may exceed the first's. */
const TOLERANCE = 1.25;

/** @type {(round: number) => void} */
function churn(round) {
  const walk = new Function(
    'count',
    `class Link${round} { constructor(next) { this.next = next; this.key${round} = ${round}; } }
     let list = null, sum = 0;
     for (let i = 0; i < count; i++) list = new Link${round}(i % 100 ? list : null);
     for (; list; list = list.next) sum += list.key${round};
     return sum;`,
  );
  if (walk(20000) !== 100 * round) throw new Error('a wrong sum');

  const table = { [Symbol(round)]: round };
  for (let key = 0; key < 30; key++) table[`name ${round} ${key}`] = `${key}`.repeat(50);
  const pattern = new RegExp(`name ${round} (\\d+)`, 'g');
  const text = JSON.stringify(table);
  for (let turn = 0; turn < 20; turn++) {
    if (text.match(pattern).length !== 30) throw new Error('a wrong match');
  }

  const realm = Realm.create();
  Realm.global(realm).walk = walk;
  Realm.eval(realm, 'new Map([1, 2, 3].map((count) => [count, walk(count)]))');
  Realm.dispose(realm);
}

/** Resident kibibytes: all, and those of generated code. @type {() => [number, number]} */
function measure() {
  let [all, code] = [0, 0];
  for (const [, access, name, size] of read('/proc/self/smaps').matchAll(/^\S+ (\S{4}) \S+ \S+ \d+ *(.*)$[^]*?^Rss: +(\d+)/gm)) {
    all += Number(size);
    if (access === 'r-xp' && name === '') code += Number(size);
  }
  return [all, code];
}

const peaks = [];
for (let period = 0, round = 0; period < PERIODS; period++) {
  let peak = [0, 0];
  while (round < (ROUNDS * (period + 1)) / PERIODS) {
    churn(round++);
    if (round % 25 === 0) peak = measure().map((size, kind) => Math.max(size, peak[kind]));
  }
  peaks.push(peak);
  print(`${round} rounds: at most ${peak[0]} KiB resident, ${peak[1]} KiB of it generated code`);
}
for (const [kind, name] of ['memory', 'generated code'].entries()) {
  const highest = (some) => Math.max(...some.map((peak) => peak[kind]));
  if (highest(peaks.slice(PERIODS / 2)) > TOLERANCE * highest(peaks.slice(0, PERIODS / 2))) {
    throw new Error(`${name} keeps growing`);
  }
}
