module.exports = require('internal/path')({
  sep: '\\',
  delimiter: ';',
  unify: (path) => path.replaceAll('\\', '/'),
  rootOf: (path) => /^(?:\/\/[^/]+\/+[^/]+|[a-z]:)?\/?/i.exec(path)[0],
  fold: (path) => path.toLowerCase(),
});
Object.assign(module.exports, { win32: module.exports, posix: require('path') });
