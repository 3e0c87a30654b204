// Whatever follows a chain of 50,000 links, or a ring, finishes or throws a RangeError.
function chain(start, link) {
  let end = start;
  for (let i = 0; i < 50000; i++) end = link(end);
  return end;
}
const unnamed = (f) => Object.defineProperty(f, 'name', { value: '' });
const ring = (link) => {
  const object = {};
  link(object);
  return object;
};
const proxies = chain([], (target) => new Proxy(target, {}));
const handlers = chain({}, (handler) => new Proxy({}, handler));
const mixed = chain({}, (parent) => Object.create(new Proxy(parent, {})));
const looped = ring((object) => Object.setPrototypeOf(object, new Proxy(object, {})));
const cases = {
  'map helpers': () => chain([1].values(), (source) => source.map(Number)).next(),
  'closing helpers': () => chain([1].values(), (source) => source.drop(0)).return(),
  delegation: () => chain([1].values(), (source) => (function* () { yield* source; })()).next(),
  subclasses: () => new (chain(Object, (Base) => class extends Base {}))(),
  'call.call': () => Function.prototype.call.apply(Function.prototype.call, Array(20000).fill(Function.prototype.call)),
  'apply ring': () => { const list = []; list.push(Reflect.apply, null, list); Reflect.apply(...list); },
  'method apply ring': () => { const list = [Function.prototype.apply]; list.push(list); Function.prototype.apply.apply(...list); },
  'bound calls': () => chain(Object, (f) => unnamed(Function.prototype.call.bind(f)))(),
  'native getter': () => ring((o) => Object.defineProperty(o, 'x', { get: Reflect.get.bind(null, o, 'x') })).x,
  'native toString': () => String(ring((o) => { o.toString = Object.prototype.toLocaleString; })),
  'native hasInstance': () => ({}) instanceof ring((o) => { o[Symbol.hasInstance] = Function.prototype[Symbol.hasInstance].bind(chain(Object, (f) => unnamed(f.bind()))); }),
  'error names': () => String(chain(new Error(), (name) => Object.assign(new Error(), { name }))),
  'regexp source': () => String(ring((o) => { o.source = o; o.toString = RegExp.prototype.toString; })),
  'flat ring': () => { const list = []; list.push(list); list.flat(Infinity); },
  'locale strings': () => chain([], (inner) => [inner]).toLocaleString(),
  reviver: () => JSON.parse('[1, 2]', function grow(key, value) { this[1] = [1, 2]; return value; }),
  replacer: () => JSON.stringify(0, () => [0]),
  eval: () => (function again() { eval('again()'); })(),
  'stack hook': () => { Error.prepareStackTrace = () => new Error().stack; try { return new Error().stack; } finally { delete Error.prepareStackTrace; } },
  disposal: () => chain(new DisposableStack(), (inner) => { const outer = new DisposableStack(); outer.use(inner); return outer; }).dispose(),
  'deleted shapes': () => { const o = {}; for (let i = 0; i < 50000; i++) { o[`p${i}`] = 1; if (i % 2) delete o[`p${i}`]; } return Object.keys(o); },
};
for (const [name, object] of Object.entries({ proxies, handlers, mixed, looped })) {
  Object.assign(cases, {
    [`${name} get`]: () => [object.x, object[0]],
    [`${name} set`]: () => Reflect.set(object, 'y', 1),
    [`${name} has`]: () => 'z' in object,
    [`${name} describe`]: () => Object.getOwnPropertyDescriptors(object),
    [`${name} define`]: () => Reflect.defineProperty(object, 'w', {}),
    [`${name} text`]: () => [Object.prototype.toString.call(object), JSON.stringify(object)],
    [`${name} concat`]: () => [].concat(object),
    [`${name} freeze`]: () => [Object.isFrozen(object), Reflect.preventExtensions(object)],
  });
}
for (const [name, run] of Object.entries(cases)) {
  try {
    run();
  } catch (error) {
    if (!(error instanceof RangeError)) throw new Error(`${name}: ${error}`, { cause: error });
  }
}
