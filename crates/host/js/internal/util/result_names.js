// The key under which a function names its callback's results, for `util.promisify`.
module.exports = Symbol('resultNames');
