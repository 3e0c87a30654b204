/**
 * Adds properties that are computed when first read, and are plain ones from then on.
 * @template T
 * @param {T} object
 * @param {Record<string, () => unknown>} makers
 * @returns {T}
 */
module.exports = function defineLazily(object, makers) {
  for (const name of Object.keys(makers)) {
    const settle = (holder, value) => {
      const attributes = { value, writable: true, enumerable: true, configurable: true };
      Reflect.defineProperty(holder, name, attributes);
      return value;
    };
    Object.defineProperty(object, name, {
      get: () => settle(object, makers[name]()),
      set(value) {
        settle(this, value);
      },
      enumerable: true,
      configurable: true,
    });
  }
  return object;
};
