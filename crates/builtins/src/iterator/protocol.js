// The steps of the iterator protocol, and the methods of helper objects.

/* oxlint-disable no-unused-vars */

function itself() {
  return this;
}

function stepResult(iterator, next) {
  const result = $Call(next, iterator);
  if (!$IsObject(result)) throwTypeError(`Iterator result ${displayed(result)} is not an object`);
  return result;
}

function stepValue(iterator, next) {
  const result = stepResult(iterator, next);
  return result.done ? FINISHED : result.value;
}

function closeAndThrow(iterator, error) {
  try {
    closeIterator(iterator);
  } catch {
    // The first error wins.
  }
  throw error;
}

function requireIterator(iterator, method) {
  if (!$IsObject(iterator)) throwTypeError(`Iterator.prototype.${method} called on non-object`);
}

function requireCallback(iterator, callback, method) {
  requireIterator(iterator, method);
  if (typeof callback !== "function") {
    closeAndThrow(iterator, new TypeErrorConstructor(`${displayed(callback)} is not a function`));
  }
}

function callOrClose(iterator, callback, value, index) {
  try {
    return callback(value, index);
  } catch (error) {
    closeAndThrow(iterator, error);
  }
}

function openIterator(iterable, method) {
  if (typeof method !== "function") throwTypeError(`${displayed(iterable)} is not iterable`);
  const iterator = $Call(method, iterable);
  if (!$IsObject(iterator)) throwTypeError("Result of the Symbol.iterator method is not an object");
  return iterator;
}

// GetIteratorFlattenable, up to the reading of `next`.
function flattenable(source, allowsString) {
  if (!$IsObject(source) && !(allowsString && typeof source === "string")) {
    throwTypeError(`${displayed(source)} is not an iterable object`);
  }
  const method = source[symbolIterator];
  const isIterator = (method === undefined || method === null) && $IsObject(source);
  return isIterator ? source : openIterator(source, method);
}

function helperNext() {
  if (!$HasInstanceType(this, TYPE.IteratorHelper)) {
    throwIncompatibleReceiver("Iterator Helper.prototype.next", this);
  }
  const state = $LoadField(this, FIELD.IteratorHelper.state);
  if (state === HELPER_RUNNING) throwTypeError("Generator is already running");
  let value = FINISHED;
  if (state !== HELPER_DONE) {
    $StoreField(this, FIELD.IteratorHelper.state, HELPER_RUNNING);
    try {
      value = $Call($LoadField(this, FIELD.IteratorHelper.step), undefined);
    } finally {
      const next = value === FINISHED ? HELPER_DONE : HELPER_SUSPENDED;
      $StoreField(this, FIELD.IteratorHelper.state, next);
    }
  }
  const done = value === FINISHED;
  return { value: done ? undefined : value, done };
}

function helperReturn() {
  if (!$HasInstanceType(this, TYPE.IteratorHelper)) {
    throwIncompatibleReceiver("Iterator Helper.prototype.return", this);
  }
  const state = $LoadField(this, FIELD.IteratorHelper.state);
  if (state === HELPER_RUNNING) throwTypeError("Generator is already running");
  if (state !== HELPER_DONE) {
    const closing = state === HELPER_FRESH ? HELPER_DONE : HELPER_RUNNING;
    $StoreField(this, FIELD.IteratorHelper.state, closing);
    try {
      $Call($LoadField(this, FIELD.IteratorHelper.close), undefined);
    } finally {
      $StoreField(this, FIELD.IteratorHelper.state, HELPER_DONE);
    }
  }
  return { value: undefined, done: true };
}
