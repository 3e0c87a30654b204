/**
 * Gives a class what the web's standards give each of theirs: a tag, and members that `for…in` sees.
 * @template {Function} T
 * @param {T} Class
 * @param {string[]} [shown] The properties that `util.inspect` shows.
 * @returns {T}
 */
module.exports = function defineInterface(Class, shown) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  function show(depth, options, inspect) {
    const { name } = this.constructor;
    if (depth < 0) return `[${name}]`;
    const copy = new { [name]: class {} }[name]();
    for (const key of shown) copy[key] = this[key];
    return inspect(copy, options);
  }
  if (shown) {
    const key = Symbol.for('nodejs.util.inspect.custom');
    Object.defineProperty(prototype, key, { value: show, writable: true, configurable: true });
  }
  return Class;
};
