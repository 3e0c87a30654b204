// The methods of %TypedArray%.prototype that call back. An element that is lost meanwhile reads as
// undefined, so none of the loops checks the buffer.

/* global $Call, $Define, validateTypedArray, typedArraySpeciesCreate, duplicateTypedArray,
   sortTypedArray, throwNotCallable, throwTypeError */
/* oxlint-disable no-unused-vars */

function forEach(callback, thisArgument) {
  const length = validateTypedArray(this, "forEach");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    $Call(callback, thisArgument, this[index], index, this);
  }
}

function every(callback, thisArgument) {
  const length = validateTypedArray(this, "every");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (!$Call(callback, thisArgument, this[index], index, this)) return false;
  }
  return true;
}

function some(callback, thisArgument) {
  const length = validateTypedArray(this, "some");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if ($Call(callback, thisArgument, this[index], index, this)) return true;
  }
  return false;
}

function find(callback, thisArgument) {
  const length = validateTypedArray(this, "find");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    const value = this[index];
    if ($Call(callback, thisArgument, value, index, this)) return value;
  }
}

function findIndex(callback, thisArgument) {
  const length = validateTypedArray(this, "findIndex");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if ($Call(callback, thisArgument, this[index], index, this)) return index;
  }
  return -1;
}

function findLast(callback, thisArgument) {
  const length = validateTypedArray(this, "findLast");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    const value = this[index];
    if ($Call(callback, thisArgument, value, index, this)) return value;
  }
}

function findLastIndex(callback, thisArgument) {
  const length = validateTypedArray(this, "findLastIndex");
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    if ($Call(callback, thisArgument, this[index], index, this)) return index;
  }
  return -1;
}

function map(callback, thisArgument) {
  const length = validateTypedArray(this, "map");
  if (typeof callback !== "function") throwNotCallable(callback);
  const result = typedArraySpeciesCreate(this, length);
  for (let index = 0; index < length; index++) {
    result[index] = $Call(callback, thisArgument, this[index], index, this);
  }
  return result;
}

function filter(callback, thisArgument) {
  const length = validateTypedArray(this, "filter");
  if (typeof callback !== "function") throwNotCallable(callback);
  const kept = [];
  let count = 0;
  for (let index = 0; index < length; index++) {
    const value = this[index];
    if ($Call(callback, thisArgument, value, index, this)) $Define(kept, count++, value);
  }
  const result = typedArraySpeciesCreate(this, count);
  for (let index = 0; index < count; index++) result[index] = kept[index];
  return result;
}

function reduce(callback, accumulator) {
  const length = validateTypedArray(this, "reduce");
  if (typeof callback !== "function") throwNotCallable(callback);
  let index = 0;
  if (arguments.length < 2) {
    if (length === 0) throwTypeError("Reduce of empty array with no initial value");
    accumulator = this[index++];
  }
  for (; index < length; index++) {
    accumulator = callback(accumulator, this[index], index, this);
  }
  return accumulator;
}

function reduceRight(callback, accumulator) {
  const length = validateTypedArray(this, "reduceRight");
  if (typeof callback !== "function") throwNotCallable(callback);
  let index = length - 1;
  if (arguments.length < 2) {
    if (length === 0) throwTypeError("Reduce of empty array with no initial value");
    accumulator = this[index--];
  }
  for (; index >= 0; index--) {
    accumulator = callback(accumulator, this[index], index, this);
  }
  return accumulator;
}

function sort(compare) {
  if (compare !== undefined && typeof compare !== "function") {
    throwTypeError("The comparison function must be either a function or undefined");
  }
  const length = validateTypedArray(this, "sort");
  if (compare === undefined) return sortTypedArray(this);
  const sorted = mergeSortTypedArray(duplicateTypedArray(this), length, compare);
  for (let index = 0; index < length; index++) this[index] = sorted[index];
  return this;
}

function toSorted(compare) {
  if (compare !== undefined && typeof compare !== "function") {
    throwTypeError("The comparison function must be either a function or undefined");
  }
  const length = validateTypedArray(this, "toSorted");
  const copy = duplicateTypedArray(this);
  return compare === undefined ? sortTypedArray(copy) : mergeSortTypedArray(copy, length, compare);
}

// Merges runs of doubling width back and forth between two arrays, and gives the one that is sorted.
function mergeSortTypedArray(source, length, compare) {
  let target = duplicateTypedArray(source);
  for (let width = 1; width < length; width *= 2) {
    for (let start = 0; start < length; start += 2 * width) {
      const middle = start + width < length ? start + width : length;
      const end = middle + width < length ? middle + width : length;
      let left = start;
      let right = middle;
      let next = start;
      while (left < middle && right < end) {
        target[next++] = +compare(source[left], source[right]) > 0 ? source[right++] : source[left++];
      }
      while (left < middle) target[next++] = source[left++];
      while (right < end) target[next++] = source[right++];
    }
    const merged = target;
    target = source;
    source = merged;
  }
  return source;
}
