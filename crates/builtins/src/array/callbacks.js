// The methods of arrays that call back. Each spells out its own loop, so that it has feedback of
// its own, and the optimiser can inline the callback into it.

/* oxlint-disable no-unused-vars */

function forEach(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "forEach");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (index in object) {
      $Call(callback, receiver, object[index], index, object);
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
}

function map(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "map");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  // Appending to an empty array, where no script can tell, leaves it without holes.
  const plain = plainArrayLike(object);
  const result = plain ?? arraySpeciesCreate(object, length);
  for (let index = 0; index < length; index++) {
    if (index in object) {
      $Define(result, index, $Call(callback, receiver, object[index], index, object));
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
  if (plain !== undefined && plain.length !== length) plain.length = length;
  return result;
}

function filter(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "filter");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  const result = arraySpeciesCreate(object, 0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (index in object) {
      const value = object[index];
      if ($Call(callback, receiver, value, index, object)) $Define(result, count++, value);
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
  return result;
}

function flatMap(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "flatMap");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  const result = arraySpeciesCreate(object, 0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (index in object) {
      const part = $Call(callback, receiver, object[index], index, object);
      if (!isAnyArray(part)) {
        $Define(result, count++, part);
        continue;
      }
      const size = $HasInstanceType(part, TYPE.Array) ? part.length : toLength(part.length);
      for (let inner = 0; inner < size; inner++) {
        if (inner in part) $Define(result, count++, part[inner]);
        else if (size > LONG_ARRAY) inner += holesAfter(part, inner, size);
      }
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
  return result;
}

function every(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "every");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (index in object) {
      if (!$Call(callback, receiver, object[index], index, object)) return false;
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
  return true;
}

function some(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "some");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (index in object) {
      if ($Call(callback, receiver, object[index], index, object)) return true;
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
  return false;
}

function reduce(callback, ...initial) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "reduce");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  let hasResult = initial.length > 0;
  let result = hasResult ? initial[0] : undefined;
  for (let index = 0; index < length; index++) {
    if (index in object) {
      result = hasResult ? callback(result, object[index], index, object) : object[index];
      hasResult = true;
    } else if (length > LONG_ARRAY) {
      index += holesAfter(object, index, length);
    }
  }
  if (!hasResult) throwTypeError("Reduce of empty array with no initial value");
  return result;
}

function reduceRight(callback, ...initial) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "reduceRight");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  let hasResult = initial.length > 0;
  let result = hasResult ? initial[0] : undefined;
  for (let index = length - 1; index >= 0; index--) {
    if (index in object) {
      result = hasResult ? callback(result, object[index], index, object) : object[index];
      hasResult = true;
    } else if (length > LONG_ARRAY) {
      index -= holesBefore(object, index);
    }
  }
  if (!hasResult) throwTypeError("Reduce of empty array with no initial value");
  return result;
}

function find(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "find");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    const value = object[index];
    if ($Call(callback, receiver, value, index, object)) return value;
  }
  return undefined;
}

function findIndex(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "findIndex");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if ($Call(callback, receiver, object[index], index, object)) return index;
  }
  return -1;
}

function findLast(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "findLast");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    const value = object[index];
    if ($Call(callback, receiver, value, index, object)) return value;
  }
  return undefined;
}

function findLastIndex(callback, receiver) {
  const object = $IsObject(this) ? this : arrayReceiver(this, "findLastIndex");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (typeof callback !== "function") throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    if ($Call(callback, receiver, object[index], index, object)) return index;
  }
  return -1;
}
