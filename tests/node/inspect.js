const { inspect, format } = require('util');
const show = (...values) => console.log(...values);

class Point { x = 1; #hidden = 2; static origin = null; get hidden() { return this.#hidden; } }
class Tagged { get [Symbol.toStringTag]() { return 'Mine'; } }
const cyclic = { name: 'a', list: [] };
cyclic.list.push(cyclic, { cyclic });
const withoutStack = (error) => Object.assign(error, { stack: `${error.name}: ${error.message}` });

show(1, -0, 1n, 'text', Symbol('s'), null, undefined, [-0, 'it\'s', `"'\n`]);
show({ a: { b: { c: { d: 1 } } }, 'a-b': [[[[1]]]], [Symbol('k')]: 1, 3: 'three' });
show(cyclic, new Point(), Point, class extends Point {}, new Tagged(), Object.create(null));
show(function named() {}, async () => {}, function* () {}, Math.max, Object.assign(() => {}, { a: 1 }));
show(new Map([[{ a: 1 }, new Set([1])]]), new WeakMap(), new Map([[1, 2]]).entries(), new Set([1]).values());
show(Object.assign([1], { 4: 5, extra: true }), Array(200).fill(7), Array.from({ length: 30 }, (_, i) => i * 997));
show(Array.from({ length: 12 }, (_, i) => `word number ${i}`), [{ a: 1, b: 2 }, { a: 'x'.repeat(70), b: [1, 2] }]);
show(new Uint8Array([1, 2]), new Float64Array(0), new ArrayBuffer(3), new DataView(new ArrayBuffer(2)), Buffer.from('hi'));
show(new Date(0), new Date(NaN), /a/giu, Object(1), Object('ab'), Object(Symbol('q')), Object(1n));
show(Promise.resolve({ a: 1 }), new Promise(() => {}), new Proxy({ a: 1 }, {}), new WeakRef(cyclic.list));
show({ get a() { return 1; }, set b(_) {}, get c() { return 1; }, set c(_) {} }, (function () { return arguments; })(1, 2));
show([withoutStack(new TypeError('bad'))], withoutStack(Object.assign(new Error('x', { cause: 5 }), { code: 'E' })));
show(withoutStack(new AggregateError([withoutStack(new RangeError('r'))], 'many')));
show({ long: `${'a'.repeat(50)}\n${'b'.repeat(50)}` }, (function* () {})(), [].values(), globalThis.Math, JSON);
show({ [inspect.custom]: (depth, options) => `custom ${depth} ${options.breakLength}` }, [{ [inspect.custom]: () => ({ a: 1 }) }]);
show(new (class Registry extends Map {})([[1, 2]]), new (class List extends Array {})(2), Object.create({ inherited: 1 }));
show(inspect({ b: 1, a: { d: 1, c: [1] } }, { sorted: true, compact: false }), inspect({ a: { b: { c: 1 } } }, { depth: 0 }));
show(inspect([1, 'a', null, undefined, true, new Date(0), () => {}], { colors: true }), inspect([1, 2], true));
show(inspect('x'.repeat(9), { maxStringLength: 2 }), inspect([1, 2, 3], { maxArrayLength: 1 }), inspect(1234567.891, { numericSeparator: true }));
show(inspect({ a: 1, b: { c: 2, d: 'x'.repeat(80) } }, { compact: true }), inspect({ get a() { return 1; } }, { getters: true }));
show(format('%s|%d|%i|%f|%j|%o|%O|%c|%%|%x', 'a', '4.5', 4.9, '1.5x', { a: [1] }, [1], { b: 1 }, 'css', 'rest'));
show(format('%s %s %s %s', { a: { b: 1 } }, 5n, new Point(), { toString: () => 'own' }), format('%d %s', Symbol.iterator), format('100%'));
show(new URL('https://u:p@example.com:8080/a?b=1#c'), new URLSearchParams('a=1&b=2'), new AbortController());
console.table([{ a: 1, b: 'x' }, { a: 22, c: [1] }]);
console.table(new Map([['k', { v: 1 }]]));
console.group('group');
console.log({ a: 'x'.repeat(70), b: 1 });
console.groupEnd();
console.count();
console.count();
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
