// Generator.prototype. In JavaScript, so that a resumption is a plain call that can be inlined.
// A `point` of -1 is running, -2 is done, and 0 is the start.

/* oxlint-disable no-unused-vars */

function next(value) {
  return resumeGenerator(this, value, 0, '[Generator].prototype.next');
}

function finish(value) {
  return resumeGenerator(this, value, 1, '[Generator].prototype.return');
}

function fail(error) {
  return resumeGenerator(this, error, 2, '[Generator].prototype.throw');
}

function resumeGenerator(generator, value, mode, method) {
  if (!$HasInstanceType(generator, TYPE.Generator) || $LoadField(generator, FIELD.Generator.driver) !== 0) {
    throwIncompatibleReceiver(method, generator);
  }
  const point = $LoadField(generator, FIELD.Generator.point);
  if (point < (mode === 0 ? 0 : 1)) {
    if (point === -1) throwTypeError('Generator is already running');
    $StoreField(generator, FIELD.Generator.point, -2);
    if (mode === 2) throw value;
    return { value: mode === 0 ? undefined : value, done: true };
  }
  $StoreField(generator, FIELD.Generator.value, value);
  $StoreField(generator, FIELD.Generator.mode, mode);
  let result;
  try {
    result = $Resume($LoadField(generator, FIELD.Generator.function), generator);
  } catch (error) {
    $StoreField(generator, FIELD.Generator.point, -2);
    throw error;
  }
  if ($LoadField(generator, FIELD.Generator.point) !== -1) return result;
  $StoreField(generator, FIELD.Generator.point, -2);
  return { value: result, done: true };
}
