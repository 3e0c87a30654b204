const same = (path) => path;

module.exports = require('internal/path')({
  sep: '/',
  delimiter: ':',
  unify: same,
  rootOf: (path) => (path[0] === '/' ? '/' : ''),
  fold: same,
});
require('internal/lazy')(module.exports, { win32: () => require('path/win32') });
module.exports.posix = module.exports;
