/**
 * Adds properties that are computed when first read, and are plain ones from then on.
 * @template T
 * @param {T} object
 * @param {Record<string, () => unknown>} makers
 * @returns {T}
 */
module.exports = function defineLazily(object, makers) {
  Object.keys(makers).forEach((name) => {
    const settle = (holder, value) => {
      const attributes = {
        __proto__: null,
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      };
      Reflect.defineProperty(holder, name, attributes);
      return value;
    };
    Object.defineProperty(object, name, {
      __proto__: null,
      get: () => settle(object, makers[name]()),
      set(value) {
        settle(this, value);
      },
      enumerable: true,
      configurable: true,
    });
  });
  return object;
};
