// Iteration over maps and sets. A view's elements are the words of a table, so a step is a few
// loads that the optimiser can see through. An entry's first word tells whether it is deleted.

/* oxlint-disable no-unused-vars */

function mapSize() {
  if (!$HasInstanceType(this, TYPE.Map)) throwIncompatibleReceiver("get Map.prototype.size", this);
  return $LoadField($LoadField(this, FIELD.Map.table), FIELD.FixedArray.first);
}

function mapForEach(callback, receiver) {
  if (!$HasInstanceType(this, TYPE.Map)) throwIncompatibleReceiver("Map.prototype.forEach", this);
  if (typeof callback !== "function") throwNotCallable(callback);
  let view = mapView(this);
  let position = view[TABLE_FIRST];
  while (position < view[TABLE_END]) {
    if (view[position] !== ENTRY_DELETED) {
      const key = view[position + ENTRY_KEY];
      $Call(callback, receiver, view[position + ENTRY_VALUE], key, this);
    }
    position += MAP_WIDTH;
    for (; view[TABLE_SUCCESSOR] !== 0; view = view[TABLE_SUCCESSOR]) {
      position = movedMapPosition(view, position);
    }
  }
}

function mapNext() {
  if (!$HasInstanceType(this, TYPE.MapIterator)) {
    throwIncompatibleReceiver("Map Iterator.prototype.next", this);
  }
  let view = $LoadField(this, FIELD.MapIterator.iterated);
  let value;
  let done = true;
  if (view !== undefined) {
    let position = $LoadField(this, FIELD.MapIterator.index);
    while (view[TABLE_SUCCESSOR] !== 0) {
      position = movedMapPosition(view, position);
      view = view[TABLE_SUCCESSOR];
      $StoreField(this, FIELD.MapIterator.iterated, view);
    }
    const end = view[TABLE_END];
    while (position < end && view[position] === ENTRY_DELETED) position += MAP_WIDTH;
    if (position < end) {
      $StoreField(this, FIELD.MapIterator.index, position + MAP_WIDTH);
      const kind = $LoadField(this, FIELD.MapIterator.kind);
      const key = view[position + ENTRY_KEY];
      if (kind === KEYS) value = key;
      else if (kind === VALUES) value = view[position + ENTRY_VALUE];
      else value = [key, view[position + ENTRY_VALUE]];
      done = false;
    } else {
      $StoreField(this, FIELD.MapIterator.iterated, undefined);
    }
  }
  return { value, done };
}

function setSize() {
  if (!$HasInstanceType(this, TYPE.Set)) throwIncompatibleReceiver("get Set.prototype.size", this);
  return $LoadField($LoadField(this, FIELD.Set.table), FIELD.FixedArray.first);
}

function setForEach(callback, receiver) {
  if (!$HasInstanceType(this, TYPE.Set)) throwIncompatibleReceiver("Set.prototype.forEach", this);
  if (typeof callback !== "function") throwNotCallable(callback);
  let view = setView(this);
  let position = view[TABLE_FIRST];
  while (position < view[TABLE_END]) {
    if (view[position] !== ENTRY_DELETED) {
      const key = view[position + ENTRY_KEY];
      $Call(callback, receiver, key, key, this);
    }
    position += SET_WIDTH;
    for (; view[TABLE_SUCCESSOR] !== 0; view = view[TABLE_SUCCESSOR]) {
      position = movedSetPosition(view, position);
    }
  }
}

function setNext() {
  if (!$HasInstanceType(this, TYPE.SetIterator)) {
    throwIncompatibleReceiver("Set Iterator.prototype.next", this);
  }
  let view = $LoadField(this, FIELD.SetIterator.iterated);
  let value;
  let done = true;
  if (view !== undefined) {
    let position = $LoadField(this, FIELD.SetIterator.index);
    while (view[TABLE_SUCCESSOR] !== 0) {
      position = movedSetPosition(view, position);
      view = view[TABLE_SUCCESSOR];
      $StoreField(this, FIELD.SetIterator.iterated, view);
    }
    const end = view[TABLE_END];
    while (position < end && view[position] === ENTRY_DELETED) position += SET_WIDTH;
    if (position < end) {
      $StoreField(this, FIELD.SetIterator.index, position + SET_WIDTH);
      const kind = $LoadField(this, FIELD.SetIterator.kind);
      const key = view[position + ENTRY_KEY];
      value = kind === VALUES ? key : [key, key];
      done = false;
    } else {
      $StoreField(this, FIELD.SetIterator.iterated, undefined);
    }
  }
  return { value, done };
}
