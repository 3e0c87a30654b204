const Module = require('module');
const path = require('path');

const from = Module.createRequire(path.join(__dirname, 'fixtures/'));
const short = (text) => text.replaceAll(__dirname, '');

function attempt(request) {
  try {
    console.log(request, from(request));
  } catch (error) {
    console.log(request, error.code, short(error.message.split('\n')[0]).split('. Use')[0].split('. If')[0].split(' imported')[0]);
  }
}

for (const request of [
  'dual', 'dual/parts/main', 'dual/parts/secret', 'dual/lib/main.js', 'plain', '@scope/only', './folder', './data', '#data', '#none', './first',
  './detected', './awaiting.mjs', './throwing', './throwing', 'absent', './data?query', 'node:nope', './typed/shape.cts', './typed/enum.ts',
]) {
  attempt(request);
}
console.log(require.main === module, module.id, this === exports, from('node:path') === path, short(from.resolve('plain')), require.resolve('fs'));
console.log(short(require.resolve('plain', { paths: [path.join(__dirname, 'fixtures/folder')] })), Module.isBuiltin('node:test'), Module.isBuiltin('test'));

const data = from('./data');
delete require.cache[from.resolve('./data')];
console.log(data === from('./data'), from('./data') === from('./data.json'));

const original = require.extensions['.js'];
require.extensions['.js'] = (child, filename) => {
  const { _compile } = child;
  child._compile = (source) => _compile.call(child, source.replace('folder', 'hooked'), filename);
  original(child, filename);
};
delete require.cache[from.resolve('./folder')];
attempt('./folder');
require.extensions['.ts'] = (child, filename) => {
  const { _compile } = child;
  child._compile = (source) => _compile.call(child, `module.exports = ${JSON.stringify(source)}`, filename);
  original(child, filename);
};
attempt('./typed/enum');
import('./fixtures/awaiting.mjs').then(console.log);
