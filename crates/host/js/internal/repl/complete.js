// Completes a name, or a property at the end of a chain of names. It runs no getter but a global's.

const { declared } = require('internal/repl/evaluate');

const { namedKeys, typeOf } = binding('engine');

const KEYWORDS =
  'async await break case catch class const continue default delete else false finally for ' +
  'function import instanceof let new null return switch this throw true try typeof var void while yield';

function* chainOf(value) {
  for (
    let holder = Object(value);
    holder !== null && typeOf(holder) !== 'Proxy';
    holder = Object.getPrototypeOf(holder)
  )
    yield holder;
}

const ownKeys = (object) =>
  ['Array', 'TypedArray', 'StringObject'].includes(typeOf(object))
    ? namedKeys(object)
    : Reflect.ownKeys(object);
const namesOf = (value) => (value == null ? [] : Array.from(chainOf(value), ownKeys).flat());

function valueAt([root, ...keys]) {
  try {
    const start = binding('scripts').compileScript(root, '').call(globalThis);
    return keys.reduce(
      (value, key) =>
        chainOf(value)
          .map((holder) => Object.getOwnPropertyDescriptor(holder, key))
          .find(Boolean).value,
      start,
    );
  } catch {
    return undefined;
  }
}

/** @type {(line: string) => [string[], string]} */
module.exports = function complete(line) {
  const [text] = /[\w$.]*$/.exec(line);
  const path = text.split('.');
  const stem = path.pop();
  const names =
    path.length > 0
      ? namesOf(valueAt(path))
      : [...namesOf(globalThis), ...declared, ...KEYWORDS.split(' ')];
  const matching = names.filter(
    (name) => typeof name === 'string' && name.startsWith(stem) && /^[A-Za-z_$][\w$]*$/.test(name),
  );
  return [Array.from(new Set(matching), (name) => [...path, name].join('.')).sort(), text];
};
