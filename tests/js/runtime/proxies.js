// Inline caches call a proxy's traps themselves, and must check all that the runtime does.

const echo = new Proxy({}, { get: (target, key, receiver) => [key, receiver], set: (target, key, value) => value });
const child = { __proto__: echo, read() { return super.name; } };
const store = (proxy, key, value) => (proxy[key] = value);
const storeStrictly = (proxy, key, value) => {
  'use strict';
  return (proxy[key] = value);
};

warm((turn) => {
  assertEqual([echo.name, echo[turn], echo[-1], echo[Symbol.match]].flat(), ['name', echo, `${turn}`, echo, '-1', echo, Symbol.match, echo]);
  assertEqual(child.read(), ['name', child]);
  for (const key of ['name', turn]) {
    assertEqual([store(echo, key, 0), storeStrictly(echo, key, 5), key in echo], [0, 5, false]);
    assertThrows(() => storeStrictly(echo, key, 0), TypeError, `'set' on proxy: trap returned falsish for property '${key}'`);
  }
});

const liar = { get: () => 2, set: () => true };
for (const key of ['name', 0]) {
  for (const pin of [Object.freeze, (target) => Object.defineProperty(target, key, { writable: false, configurable: false })]) {
    const target = { [key]: 1 };
    const proxy = new Proxy(target, liar);
    const read = () => proxy[key];
    warm(() => assertEqual([read(), store(proxy, key, 3)], [2, 3]));
    pin(target);
    assertThrows(read, TypeError);
    assertThrows(() => store(proxy, key, 3), TypeError);
  }
}

const { proxy, revoke } = Proxy.revocable({ name: 1 }, {});
const bump = () => ++proxy.name;
warm((turn) => assertEqual(bump(), turn + 2));
revoke();
assertThrows(bump, TypeError, "Cannot perform 'get' on a proxy that has been revoked");
