// Work whose time and memory should grow in proportion to its size.
// Usage: upshift scaling.cjs NAME FACTOR. Without arguments it lists the names.

/** @type {(count: number, make: (index: number) => unknown) => unknown[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @type {(id: number) => object} */
const record = (id) => ({ id, name: `user${id}`, tags: [id & 7, id / 3], address: { zip: id % 99991 } });

/** Each does its work on `factor` times a base size, and tells whether the result is right. @type {Record<string, (factor: number) => boolean | Promise<boolean>>} */
const tasks = {
  source(factor) {
    const count = 20_000 * factor;
    const functions = times(count, (index) => `(a) => { for (const b of a) if (b) return b + ${index}; }`);
    const all = new Function(`return [${functions.join(',\n')}]`)();
    return all.every((run, index) => run([1]) === index + 1);
  },
  objects(factor) {
    const records = times(400_000 * factor, record);
    for (let index = 0; index < records.length; index++) records[(index * 7919) % records.length] = record(index);
    return records.every(({ id, name }) => name === `user${id}`);
  },
  json(factor) {
    const text = JSON.stringify(times(100_000 * factor, record));
    return JSON.stringify(JSON.parse(text)) === text;
  },
  strings(factor) {
    let text = '';
    for (let index = 0; index < 400_000 * factor; index++) text += `w${index} — `;
    return text.replace(/w(\d+)/g, '$1').split(' — ').length === 400_000 * factor + 1;
  },
  collections(factor) {
    const keys = times(200_000 * factor, (index) => `key${index}`);
    const [map, table, weak] = [new Map(), {}, new WeakMap()];
    for (const key of keys) {
      map.set(key, (table[key] = { key }));
      weak.set(table[key], key);
    }
    return keys.every((key) => weak.get(map.get(key)) === key && map.delete(key) && delete table[key]);
  },
  async promises(factor) {
    const results = await Promise.all(times(200_000 * factor, async (index) => (await index) + 1));
    return results.at(-1) === results.length;
  },
};

const [name, factor] = process.argv.slice(2);
if (name) Promise.resolve(tasks[name](Number(factor))).then(console.log);
else console.log(Object.keys(tasks).join('\n'));
