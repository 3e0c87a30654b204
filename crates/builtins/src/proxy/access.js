// What inline caches call to load from or store to a proxy, which is `this`. They do what `get` and
// `set` do in Rust, but a call to the trap never leaves generated code. A key may be a number.

/* oxlint-disable no-unused-vars */

function proxyGet(key, receiver, isStrict) {
  const handler = $LoadField(this, FIELD.Proxy.handler);
  const target = $LoadField(this, FIELD.Proxy.target);
  if (handler === null) throwTypeError("Cannot perform 'get' on a proxy that has been revoked");
  const trap = handler.get;
  if (trap === undefined || trap === null) return getWithReceiver(target, key, receiver);
  if (typeof trap !== "function") throwNotCallable(trap);
  if (typeof key === "number") key = `${key}`;
  const value = $Call(trap, handler, target, key, receiver);
  if (mayConstrainTraps(target)) checkGetTrap(target, key, value);
  return value;
}

function proxySet(key, value, isStrict) {
  const handler = $LoadField(this, FIELD.Proxy.handler);
  const target = $LoadField(this, FIELD.Proxy.target);
  if (handler === null) throwTypeError("Cannot perform 'set' on a proxy that has been revoked");
  const trap = handler.set;
  if (trap === undefined || trap === null) {
    setWithReceiver(target, key, value, this, isStrict);
    return value;
  }
  if (typeof trap !== "function") throwNotCallable(trap);
  if (typeof key === "number") key = `${key}`;
  if (!$Call(trap, handler, target, key, value, this)) {
    if (isStrict) throwSetTrapRefused(this, key);
  } else if (mayConstrainTraps(target)) {
    checkSetTrap(target, key, value);
  }
  return value;
}
