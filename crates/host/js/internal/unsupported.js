// Stands in for what Node has and Upshift lacks: it loads, and throws when it is used.

/** @type {(what: string) => Function} */
function unsupportedFunction(what) {
  return function () {
    throw require('internal/errors').unsupported(what);
  };
}

/** @type {(owner: string, names: string) => Record<string, Function>} */
function unsupportedFunctions(owner, names) {
  const entries = names.split(' ').map((name) => [name, unsupportedFunction(`${owner}.${name}`)]);
  return Object.fromEntries(entries);
}

module.exports = { unsupportedFunction, unsupportedFunctions };
