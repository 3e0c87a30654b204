import './fixtures/early.mjs';
import * as lexed from './fixtures/lexed.cjs';
import data from './fixtures/data.json' with { type: 'json' };
import fs, { readFileSync } from 'fs';
import { createRequire } from 'node:module';

const short = (text) => text.replaceAll(import.meta.dirname, '');
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('job'));

console.log(Object.keys(lexed), lexed.getter, lexed.passedOn, lexed.default.computed, fs.readFileSync === readFileSync);
console.log(data === createRequire(import.meta.url)('./fixtures/data.json'), import.meta.main, short(import.meta.filename), typeof require);
console.log(short(import.meta.resolve('./none.js')), import.meta.resolve('os'));
await new Promise(setImmediate);

const { load } = await import('./fixtures/load.mjs');
for (const specifier of [
  'dual', 'plain', 'plain/start', '@scope/only', '#path', '#lib/awaiting', './detected.js', './detected.js?again', './folder', './detected', './data.json',
  './throwing.js', 'absent', 'node:nope', 'other:a.js', 'data:text/javascript,export default 1%2B1',
]) {
  const outcome = await load(specifier).then((exports) => (exports.sep ?? { ...exports }), (error) => [error.code, short(error.message).split('\n')[0]]);
  console.log(specifier, outcome);
}
