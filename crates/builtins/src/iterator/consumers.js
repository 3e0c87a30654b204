// The methods of iterators that read them at once.

/* oxlint-disable no-unused-vars */

function toArray() {
  requireIterator(this, "toArray");
  const next = this.next;
  const result = arrayWithRoom(0);
  for (let value, index = 0; (value = stepValue(this, next)) !== FINISHED; index++) {
    $Define(result, index, value);
  }
  return result;
}

function forEach(callback) {
  requireCallback(this, callback, "forEach");
  const next = this.next;
  for (let value, index = 0; (value = stepValue(this, next)) !== FINISHED; index++) {
    callOrClose(this, callback, value, index);
  }
}

function reduce(callback, ...initial) {
  requireCallback(this, callback, "reduce");
  const next = this.next;
  let index = initial.length > 0 ? 0 : 1;
  let result = initial.length > 0 ? initial[0] : stepValue(this, next);
  if (result === FINISHED) throwTypeError("Reduce of a done iterator with no initial value");
  for (let value; (value = stepValue(this, next)) !== FINISHED; index++) {
    try {
      result = callback(result, value, index);
    } catch (error) {
      closeAndThrow(this, error);
    }
  }
  return result;
}

function some(callback) {
  requireCallback(this, callback, "some");
  const next = this.next;
  for (let value, index = 0; (value = stepValue(this, next)) !== FINISHED; index++) {
    if (callOrClose(this, callback, value, index)) {
      closeIterator(this);
      return true;
    }
  }
  return false;
}

function every(callback) {
  requireCallback(this, callback, "every");
  const next = this.next;
  for (let value, index = 0; (value = stepValue(this, next)) !== FINISHED; index++) {
    if (!callOrClose(this, callback, value, index)) {
      closeIterator(this);
      return false;
    }
  }
  return true;
}

function find(callback) {
  requireCallback(this, callback, "find");
  const next = this.next;
  for (let value, index = 0; (value = stepValue(this, next)) !== FINISHED; index++) {
    if (callOrClose(this, callback, value, index)) {
      closeIterator(this);
      return value;
    }
  }
  return undefined;
}

function includes(wanted, skipped = 0) {
  requireIterator(this, "includes");
  if (typeof skipped !== "number" || toIntegerOrInfinity(skipped) !== skipped) {
    closeAndThrow(this, new TypeErrorConstructor(`${displayed(skipped)} is not an integer`));
  }
  toLimit(this, skipped);
  const next = this.next;
  for (let value, index = 0; (value = stepValue(this, next)) !== FINISHED; index++) {
    if (index >= skipped && (value === wanted || (value !== value && wanted !== wanted))) {
      closeIterator(this);
      return true;
    }
  }
  return false;
}
