// The methods of iterators that give another iterator, and read nothing until it is asked.

/* oxlint-disable no-unused-vars */

function map(callback) {
  requireCallback(this, callback, "map");
  const next = this.next;
  let index = 0;
  const step = () => {
    const value = stepValue(this, next);
    return value === FINISHED ? value : callOrClose(this, callback, value, index++);
  };
  return createHelper(step, () => closeIterator(this));
}

function filter(callback) {
  requireCallback(this, callback, "filter");
  const next = this.next;
  let index = 0;
  const step = () => {
    for (;;) {
      const value = stepValue(this, next);
      if (value === FINISHED || callOrClose(this, callback, value, index++)) return value;
    }
  };
  return createHelper(step, () => closeIterator(this));
}

function toLimit(iterator, limit) {
  try {
    const number = +limit;
    if (!(number > -1)) throw new RangeErrorConstructor(`${number} must be positive`);
    if (number >= 2 ** 53 && number !== Infinity) {
      throw new RangeErrorConstructor(`${number} is too large`);
    }
    return toIntegerOrInfinity(number);
  } catch (error) {
    closeAndThrow(iterator, error);
  }
}

function take(limit) {
  requireIterator(this, "take");
  let remaining = toLimit(this, limit);
  const next = this.next;
  const step = () => {
    if (remaining-- > 0) return stepValue(this, next);
    closeIterator(this);
    return FINISHED;
  };
  return createHelper(step, () => closeIterator(this));
}

function drop(limit) {
  requireIterator(this, "drop");
  let remaining = toLimit(this, limit);
  const next = this.next;
  const step = () => {
    for (; remaining > 0; remaining--) {
      if (stepResult(this, next).done) return FINISHED;
    }
    return stepValue(this, next);
  };
  return createHelper(step, () => closeIterator(this));
}

function flatMap(callback) {
  requireCallback(this, callback, "flatMap");
  const next = this.next;
  let index = 0;
  let inner;
  let innerNext;
  const step = () => {
    for (;;) {
      const source = inner === undefined ? stepValue(this, next) : undefined;
      if (source === FINISHED) return source;
      try {
        if (inner === undefined) {
          inner = flattenable(callback(source, index++), false);
          innerNext = inner.next;
        }
        const value = stepValue(inner, innerNext);
        if (value !== FINISHED) return value;
        inner = undefined;
      } catch (error) {
        closeAndThrow(this, error);
      }
    }
  };
  return createHelper(step, () => closeAll([this, inner], FINISHED));
}

function requireSize(iterator, size) {
  if (typeof size !== "number" || size % 1 !== 0) {
    closeAndThrow(iterator, new TypeErrorConstructor(`${displayed(size)} is not an integer`));
  }
  if (size < 1 || size >= 2 ** 32) {
    closeAndThrow(iterator, new RangeErrorConstructor(`${size} is an invalid size`));
  }
}

function chunks(size) {
  requireIterator(this, "chunks");
  requireSize(this, size);
  const next = this.next;
  let isSpent = false;
  const step = () => {
    const chunk = arrayWithRoom(0);
    while (!isSpent && chunk.length < size) {
      const value = stepValue(this, next);
      if (value === FINISHED) isSpent = true;
      else $Define(chunk, chunk.length, value);
    }
    return chunk.length > 0 ? chunk : FINISHED;
  };
  return createHelper(step, () => isSpent || closeIterator(this));
}

function windows(size, undersized = "only-full") {
  requireIterator(this, "windows");
  requireSize(this, size);
  if (undersized !== "only-full" && undersized !== "allow-partial") {
    const message = `${displayed(undersized)} is neither "only-full" nor "allow-partial"`;
    closeAndThrow(this, new TypeErrorConstructor(message));
  }
  const next = this.next;
  const window = arrayWithRoom(0);
  let isSpent = false;
  const step = () => {
    if (isSpent) return FINISHED;
    do {
      const value = stepValue(this, next);
      if (value === FINISHED) {
        isSpent = true;
        const isPartial = window.length > 0 && window.length < size;
        return isPartial && undersized === "allow-partial" ? window : FINISHED;
      }
      if (window.length === size) {
        for (let index = 1; index < size; index++) window[index - 1] = window[index];
        window[size - 1] = value;
      } else {
        $Define(window, window.length, value);
      }
    } while (window.length < size);
    return copyItems(window);
  };
  return createHelper(step, () => isSpent || closeIterator(this));
}
