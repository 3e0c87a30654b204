// The step of an array's iterator. It has one result literal, which the optimiser can remove.

/* oxlint-disable no-unused-vars */

function next() {
  if (!$HasInstanceType(this, TYPE.ArrayIterator)) {
    throwIncompatibleReceiver("Array Iterator.prototype.next", this);
  }
  const iterated = $LoadField(this, FIELD.ArrayIterator.iterated);
  const index = $LoadField(this, FIELD.ArrayIterator.index);
  let value;
  let done = true;
  if ($HasInstanceType(iterated, TYPE.Array)) {
    done = index >= iterated.length;
  } else if ($HasInstanceType(iterated, TYPE.TypedArray) && iterated[index] !== undefined) {
    done = false;
  } else if (iterated !== undefined) {
    done = index >= iteratedLength(iterated);
  }
  if (done) {
    $StoreField(this, FIELD.ArrayIterator.iterated, undefined);
  } else {
    $StoreField(this, FIELD.ArrayIterator.index, index + 1);
    const kind = $LoadField(this, FIELD.ArrayIterator.kind);
    if (kind === VALUES) value = iterated[index];
    else value = kind === KEYS ? index : [index, iterated[index]];
  }
  return { value, done };
}
