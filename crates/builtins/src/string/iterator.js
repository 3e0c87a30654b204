// The step of a string's iterator. Only a string in UTF-16 can have surrogate pairs.

/* oxlint-disable no-unused-vars */

function next() {
  if (!$HasInstanceType(this, TYPE.StringIterator)) {
    throwIncompatibleReceiver("String Iterator.prototype.next", this);
  }
  const string = $LoadField(this, FIELD.StringIterator.iterated);
  const index = $LoadField(this, FIELD.StringIterator.index);
  const done = index >= string.length;
  let value;
  if (!done) {
    const isWide = $LoadField(this, FIELD.StringIterator.is_utf16);
    value = isWide ? characterAt(string, index) : string[index];
    $StoreField(this, FIELD.StringIterator.index, index + value.length);
  }
  return { value, done };
}
