const assert = require('assert');
const { isDeepStrictEqual } = require('util');

const cyclic = () => {
  const object = { list: [] };
  object.list.push(object);
  return object;
};
class Point { x = 1; }

console.log([
  [cyclic(), cyclic()], [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])], [new Map([[{}, 1]]), new Map([[{}, 2]])], [NaN, NaN], [0, -0],
  [new Point(), { x: 1 }], [[1, undefined], Object.assign([1], { length: 2 })], [new Date(1), new Date(1)], [/a/g, /a/i], [Buffer.of(1), Uint8Array.of(1)],
  [new Error('a'), new Error('b')], [Object(1), Object(2)], [{ [Symbol.iterator]: 1 }, {}], [new URL('a:b'), new URL('a:c')], [new Proxy([1], {}), [1]],
].map(([left, right]) => Number(isDeepStrictEqual(left, right))).join(''));

const fails = () => { throw Object.assign(new TypeError('wrong'), { code: 'E1' }); };
const checks = [
  () => assert(checks.length < 2),
  () => assert.ok(false, 'mine'),
  () => assert.equal(1, 2),
  () => assert.strictEqual(1, '1'),
  () => assert.strictEqual('a longer text', 'a larger text'),
  () => assert.strictEqual({ a: 1 }, { a: 1 }),
  () => assert.strictEqual(1, 2, 'mine'),
  () => assert.notStrictEqual(1, 1),
  () => assert.deepEqual({ a: 1 }, { a: '1' }),
  () => assert.deepEqual([1], [2]),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3], c: 0 }),
  () => assert.deepStrictEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [1, 2, 3, 4, 5, 6, 7, 8, 9, 11]),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.partialDeepStrictEqual({ a: 1, b: [1, 2, 3] }, { b: [1, 3] }),
  () => assert.strict.equal(1, true),
  () => assert.match('abc', /d/),
  () => assert.throws(fails, { name: 'TypeError', message: /wro/, code: 'E1' }),
  () => assert.throws(fails, { code: 'E2' }),
  () => assert.throws(fails, RangeError),
  () => assert.throws(fails, /other/),
  () => assert.throws(fails, () => false),
  () => assert.throws(() => {}, TypeError),
  () => assert.doesNotThrow(fails),
  () => assert.rejects(async () => {}),
  () => assert.rejects(async () => fails(), TypeError),
  () => assert.ifError(new Error('there')),
  () => assert.fail(),
];

(async () => {
  for (const check of checks) {
    try {
      await check();
      console.log('passes');
    } catch (error) {
      console.log(`${error.name} ${error.code} ${error.operator} ${error.generatedMessage}: ${error.message}`);
    }
  }
})();
