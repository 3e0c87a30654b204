// The methods of Promise that are made of other calls. Closures that scripts see stay unnamed.

/* oxlint-disable no-unused-vars */

// Subscribes to each item, and calls `finish` once every item has been recorded.
function combinePromises(constructor, iterable, subscribe, finish) {
  const capability = newPromiseCapability(constructor);
  const results = [];
  let remaining = 1;
  try {
    const resolve = constructor.resolve;
    if (typeof resolve !== 'function') throwTypeError('Promise resolve is not a function');
    for (const item of iterable) {
      const index = results.length;
      let isRecorded = false;
      $Define(results, index, undefined);
      const promise = $Call(resolve, constructor, item);
      remaining++;
      subscribe(promise, capability, (result) => {
        if (isRecorded) return undefined;
        isRecorded = true;
        $Define(results, index, result);
        return --remaining === 0 ? finish(capability, results, false) : undefined;
      });
    }
    if (--remaining === 0) finish(capability, results, true);
  } catch (error) {
    $Call(capability.reject, undefined, error);
  }
  return capability.promise;
}

function all(iterable) {
  return combinePromises(
    this,
    iterable,
    (promise, capability, record) => promise.then(record, capability.reject),
    (capability, values) => $Call(capability.resolve, undefined, values),
  );
}

function allSettled(iterable) {
  return combinePromises(
    this,
    iterable,
    (promise, capability, record) =>
      promise.then(
        (value) => record({ status: 'fulfilled', value }),
        (reason) => record({ status: 'rejected', reason }),
      ),
    (capability, values) => $Call(capability.resolve, undefined, values),
  );
}

function any(iterable) {
  return combinePromises(
    this,
    iterable,
    (promise, capability, record) => promise.then(capability.resolve, record),
    (capability, errors, isStillIterating) => {
      if (isStillIterating) throw newAllRejectedError(errors);
      return $Call(capability.reject, undefined, newAllRejectedError(errors));
    },
  );
}

function race(iterable) {
  return combinePromises(
    this,
    iterable,
    (promise, capability) => promise.then(capability.resolve, capability.reject),
    () => undefined,
  );
}

function attempt(callback, ...values) {
  if (!$IsObject(this)) throwTypeError('Promise.try called on non-object');
  const capability = newPromiseCapability(this);
  let settle = capability.resolve;
  let result;
  try {
    result = applyFunction(callback, undefined, values);
  } catch (error) {
    settle = capability.reject;
    result = error;
  }
  settle(result);
  return capability.promise;
}

function onRejection(handler) {
  return this.then(undefined, handler);
}

function onSettlement(handler) {
  if (!$IsObject(this)) throwTypeError('Promise.prototype.finally called on a non-object');
  const constructor = promiseSpecies(this);
  if (typeof handler !== 'function') return this.then(handler, handler);
  return this.then(
    (value) => promiseResolve(constructor, handler()).then(() => value),
    (reason) =>
      promiseResolve(constructor, handler()).then(() => {
        throw reason;
      }),
  );
}
