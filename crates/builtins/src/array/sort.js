// Sorting with a comparator: a stable merge sort over the runs that the input already has, so
// sorted or reversed input takes one pass. Short runs are lengthened by binary insertion, which
// calls the comparator least. Below 64 items the calls are those of V8's TimSort, so that programs
// with inconsistent comparators get the order that their authors saw.

/* oxlint-disable no-unused-vars */

function sort(compare) {
  if (compare !== undefined && typeof compare !== "function") {
    throwTypeError("The comparison function must be either a function or undefined");
  }
  const object = $IsObject(this) ? this : arrayReceiver(this, "sort");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  if (length < 2 && $HasInstanceType(object, TYPE.Array)) return object;
  return storeSorted(object, length, sortItems(itemsToSort(object, length, true), compare));
}

function toSorted(compare) {
  if (compare !== undefined && typeof compare !== "function") {
    throwTypeError("The comparison function must be either a function or undefined");
  }
  const object = $IsObject(this) ? this : arrayReceiver(this, "toSorted");
  const length = $HasInstanceType(object, TYPE.Array) ? object.length : toLength(object.length);
  return sortItems(itemsToSort(object, length, false), compare);
}

// Gives the items in order, in this array or a copy. Any that are undefined come last already.
function sortItems(items, compare) {
  let count = items.length;
  while (count > 0 && items[count - 1] === undefined) count--;
  if (count < 2) return items;
  if (compare === undefined) return sortAsStrings(items, count);

  // Halving, and rounding up, makes the number of runs a power of two or just below one.
  let shortest = count;
  while (shortest >= 64) shortest = (shortest + 1) >> 1;
  let end = sortRun(items, 0, shortest, count, compare);
  if (end === count) return items;

  const ends = [end];
  let runs = 1;
  while (end < count) {
    end = sortRun(items, end, shortest, count, compare);
    $Define(ends, runs++, end);
  }
  let spare = copyItems(items);
  while (runs > 1) {
    let start = 0;
    for (let run = 0; run < runs; run += 2) {
      end = ends[run + 1 < runs ? run + 1 : run];
      mergeRuns(items, spare, start, ends[run], end, compare);
      ends[run >> 1] = start = end;
    }
    runs = (runs + 1) >> 1;
    const merged = spare;
    spare = items;
    items = merged;
  }
  return items;
}

// Sorts at least `shortest` items from `start` on, or all that are left. Gives where they end.
function sortRun(items, start, shortest, count, compare) {
  let end = start + 1;
  if (end === count) return end;
  const isFalling = +compare(items[end], items[start]) < 0;
  end++;
  while (end < count && +compare(items[end], items[end - 1]) < 0 === isFalling) end++;
  for (let low = start, high = end - 1; isFalling && low < high; low++, high--) {
    const lower = items[low];
    items[low] = items[high];
    items[high] = lower;
  }
  for (; end < count && end - start < shortest; end++) {
    const item = items[end];
    let low = start;
    for (let high = end; low < high; ) {
      const middle = (low + high) >> 1;
      if (+compare(item, items[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    for (let index = end; index > low; index--) items[index] = items[index - 1];
    items[low] = item;
  }
  return end;
}

function mergeRuns(source, target, start, middle, end, compare) {
  let left = start;
  let right = middle;
  let next = start;
  if (right < end && +compare(source[right], source[right - 1]) < 0) {
    while (left < middle && right < end) {
      if (+compare(source[right], source[left]) < 0) target[next++] = source[right++];
      else target[next++] = source[left++];
    }
  }
  while (left < middle) target[next++] = source[left++];
  while (right < end) target[next++] = source[right++];
}
