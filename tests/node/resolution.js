// Requests that bundlers resolve otherwise than Node does.
const fs = require('fs');
const path = require('path');
const { createRequire } = require('module');

const root = fs.realpathSync(fs.mkdtempSync(path.join(require('os').tmpdir(), 'resolution-')));
process.on('exit', () => fs.rmSync(root, { recursive: true }));

function write(name, text = '') {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), text);
}

function show(label, resolve) {
  try {
    console.log(label, resolve().replace(root, ''));
  } catch (error) {
    console.log(label, error.code);
  }
}

for (const name of ['lib.js', 'lib/index.js', 'lib/inner/a.js', 'why?.js', 'c#/a?/b.js', 'own.js']) write(name);
for (const name of ['plain/a b.js', 'plain/sub.js', 'plain/sub/index.js', 'buffer/index.js', 'closed/a.js', 'marked/m.js']) write(`node_modules/${name}`);
write('node_modules/closed/package.json', '{ "exports": { "./a.js": "./absent.js" } }');
write('node_modules/marked/package.json', '\ufeff{ "main": "m.js" }\r\n');
write('package.json', JSON.stringify({
  name: 'own',
  exports: './own.js',
  imports: { '#promises': { node: 'fs/promises' }, '#buffer': 'buffer/index.js', '#own': 'own', '#lib': './lib.js' },
}));
write('resolve.mjs', 'export default (specifier) => import.meta.resolve(specifier);');

const { resolve } = createRequire(`${root}/main.js`);
for (const request of ['./lib', './lib/.', './lib/inner/..', './why?', './c#/a?/b', './lib.js?query', 'plain/sub/.', 'marked', '#buffer', '#own', '#lib', 'node:nope']) {
  show(request, () => resolve(request));
}
show('..', () => createRequire(`${root}/lib/inner/a.js`).resolve('..'));
show('absolute', () => resolve(`${root}/why?.js`));
show('URL', () => resolve(`file://${root}/lib.js`));

import(`${root}/resolve.mjs`).then(async ({ default: locate }) => {
  for (const specifier of ['plain/a%20b.js', 'plain/sub.js?query#part', '#promises', '#buffer', '#lib']) {
    show(specifier, () => locate(specifier));
  }
  fs.unlinkSync(`${root}/own.js`);
  write('own.json', '1');
  show('replaced', () => resolve('./own'));
  write('closed.mjs', 'import "closed/a.js";');
  await import(`${root}/closed.mjs`).catch((error) => console.log('closed/a.js', error.code));
});
