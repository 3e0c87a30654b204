// Functions of the Array constructor.

/* oxlint-disable no-unused-vars */

function isArray(value) {
  return (
    $HasInstanceType(value, TYPE.Array) ||
    ($HasInstanceType(value, TYPE.Proxy) && isProxyOfArray(value))
  );
}

function from(items, mapper, receiver) {
  if (mapper !== undefined && typeof mapper !== "function") throwNotCallable(mapper);
  const isPlain = this === Array || !isConstructor(this);
  if (isPlain && mapper === undefined && $HasInstanceType(items, TYPE.Array)) {
    const copy = copyIfFastIterable(items);
    if (copy !== undefined) return copy;
  }
  if (items === undefined || items === null) throwNotIterable(items);
  const method = items[symbolIterator];
  let result;
  let index = 0;
  if (method === undefined || method === null) {
    const object = $IsObject(items) ? items : arrayReceiver(items, "from");
    const length = toLength(object.length);
    result = isPlain ? arrayWithRoom(length) : new this(length);
    for (; index < length; index++) {
      const value = object[index];
      $Define(result, index, mapper === undefined ? value : $Call(mapper, receiver, value, index));
    }
  } else {
    if (typeof method !== "function") throwNotCallable(method);
    if (isPlain && mapper === undefined) return collectIterable(items, method);
    result = isPlain ? arrayWithRoom(0) : new this();
    for (const value of { [symbolIterator]: () => $Call(method, items) }) {
      $Define(result, index, mapper === undefined ? value : $Call(mapper, receiver, value, index));
      index++;
    }
  }
  if (!isPlain) result.length = index;
  return result;
}

async function fromAsync(items, mapper, receiver) {
  if (mapper !== undefined && typeof mapper !== "function") throwNotCallable(mapper);
  let key = arrayAsyncIterator;
  let method = items[key];
  if (method === undefined || method === null) method = items[(key = symbolIterator)];
  let result;
  let index = 0;
  if (method === undefined || method === null) {
    const object = arrayReceiver(items, "fromAsync");
    const length = toLength(object.length);
    result = isConstructor(this) ? new this(length) : arrayWithRoom(length);
    for (; index < length; index++) {
      let value = await object[index];
      if (mapper !== undefined) value = await $Call(mapper, receiver, value, index);
      $Define(result, index, value);
    }
  } else {
    if (typeof method !== "function") throwNotCallable(method);
    result = isConstructor(this) ? new this() : arrayWithRoom(0);
    for await (let value of { __proto__: null, [key]: () => $Call(method, items) }) {
      if (mapper !== undefined) value = await $Call(mapper, receiver, value, index);
      $Define(result, index++, value);
    }
  }
  result.length = index;
  return result;
}
