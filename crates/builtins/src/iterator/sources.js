// The functions of the Iterator constructor.

/* oxlint-disable no-unused-vars */

function from(source) {
  const iterator = flattenable(source, true);
  return wrapUnlessIterator(iterator, iterator.next);
}

function concat(...iterables) {
  const methods = [];
  for (let index = 0; index < iterables.length; index++) {
    const iterable = iterables[index];
    const method = $IsObject(iterable) ? iterable[symbolIterator] : undefined;
    if (typeof method !== "function") throwTypeError(`${displayed(iterable)} is not iterable`);
    $Define(methods, index, method);
  }
  let index = 0;
  let iterator;
  let next;
  const step = () => {
    for (; index < iterables.length; index++, iterator = undefined) {
      if (iterator === undefined) {
        iterator = openIterator(iterables[index], methods[index]);
        next = iterator.next;
      }
      const value = stepValue(iterator, next);
      if (value !== FINISHED) return value;
    }
    return FINISHED;
  };
  return createHelper(step, () => iterator === undefined || closeIterator(iterator));
}

// IteratorCloseAll, which skips undefined. `error` is FINISHED after a normal completion.
function closeAll(iterators, error) {
  for (let index = iterators.length - 1; index >= 0; index--) {
    try {
      if (iterators[index] !== undefined) closeIterator(iterators[index]);
    } catch (later) {
      if (error === FINISHED) error = later;
    }
  }
  if (error !== FINISHED) throw error;
}

function zipOptions(iterables, options, method) {
  if (!$IsObject(iterables)) throwTypeError(`Iterator.${method} called on non-object`);
  if (options === undefined) return { mode: "shortest", padding: undefined };
  if (!$IsObject(options)) throwTypeError(`The options of Iterator.${method} must be an object`);
  const { mode = "shortest" } = options;
  if (mode !== "shortest" && mode !== "longest" && mode !== "strict") {
    throwTypeError(`${displayed(mode)} is not "shortest", "longest" or "strict"`);
  }
  const padding = mode === "longest" ? options.padding : undefined;
  if (padding !== undefined && !$IsObject(padding)) throwTypeError("The padding must be an object");
  return { mode, padding };
}

function zip(iterables, options) {
  const { mode, padding } = zipOptions(iterables, options, "zip");
  const iterators = [];
  const nexts = [];
  const fillers = [];
  const outer = openIterator(iterables, iterables[symbolIterator]);
  const outerNext = outer.next;
  let openOuter;
  try {
    for (let source; (source = stepValue(outer, outerNext)) !== FINISHED; openOuter = undefined) {
      openOuter = outer;
      const iterator = flattenable(source, false);
      $Define(nexts, nexts.length, iterator.next);
      $Define(iterators, iterators.length, iterator);
    }
    let source = padding === undefined ? padding : openIterator(padding, padding[symbolIterator]);
    const next = source?.next;
    for (let index = 0; index < iterators.length; index++) {
      const value = source === undefined ? FINISHED : stepValue(source, next);
      if (value === FINISHED) source = undefined;
      $Define(fillers, index, value === FINISHED ? undefined : value);
    }
    if (source !== undefined) closeIterator(source);
  } catch (error) {
    try {
      closeAll(iterators, error);
    } finally {
      closeAll([openOuter], error);
    }
  }
  return zipIterators(iterators, nexts, mode, fillers, undefined);
}

function zipKeyed(iterables, options) {
  const { mode, padding } = zipOptions(iterables, options, "zipKeyed");
  const iterators = [];
  const nexts = [];
  const fillers = [];
  const keys = [];
  const allKeys = ownKeysOf(iterables);
  try {
    for (let index = 0; index < allKeys.length; index++) {
      const key = allKeys[index];
      const source = isEnumerableOn(iterables, key) ? iterables[key] : undefined;
      if (source === undefined) continue;
      const iterator = flattenable(source, false);
      $Define(nexts, nexts.length, iterator.next);
      $Define(iterators, iterators.length, iterator);
      $Define(keys, keys.length, key);
    }
    for (let index = 0; index < keys.length; index++) {
      $Define(fillers, index, padding?.[keys[index]]);
    }
  } catch (error) {
    closeAll(iterators, error);
  }
  return zipIterators(iterators, nexts, mode, fillers, keys);
}

// `open` has undefined for each iterator that has ended. Without `keys` the rows are arrays.
function zipIterators(open, nexts, mode, fillers, keys) {
  let openCount = open.length;
  // An iterator that throws, or ends, is not closed.
  const advance = (index, wantsValue) => {
    const iterator = open[index];
    open[index] = undefined;
    try {
      const result = stepResult(iterator, nexts[index]);
      if (result.done) return FINISHED;
      const value = wantsValue ? result.value : undefined;
      open[index] = iterator;
      return value;
    } catch (error) {
      closeAll(open, error);
    }
  };
  const finish = (ended) => {
    for (let index = 1; mode === "strict" && index < open.length; index++) {
      if (ended > 0 || advance(index, false) !== FINISHED) {
        closeAll(open, new TypeErrorConstructor("The iterators have different lengths"));
      }
    }
    closeAll(open, FINISHED);
    return FINISHED;
  };
  const step = () => {
    if (openCount === 0) return FINISHED;
    const row = keys === undefined ? arrayWithRoom(open.length) : { __proto__: null };
    for (let index = 0; index < open.length; index++) {
      let value = open[index] === undefined ? fillers[index] : advance(index, true);
      if (value === FINISHED) {
        if (mode !== "longest" || --openCount === 0) return finish(index);
        value = fillers[index];
      }
      $Define(row, keys === undefined ? index : keys[index], value);
    }
    return row;
  };
  return createHelper(step, () => closeAll(open, FINISHED));
}
