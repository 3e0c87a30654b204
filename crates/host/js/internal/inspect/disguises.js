/**
 * The host's own proxies, and the objects that they are shown and cloned as.
 * @type {WeakMap<object, object>}
 */
module.exports = new WeakMap();
