const crypto = require('crypto');
const EventEmitter = require('events');
const path = require('path');
const querystring = require('querystring');
const url = require('url');
const util = require('util');

function attempt(run) {
  try {
    console.log(run());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

for (const each of ['', '.', '/', '//a', 'a/', '/a/b.c.d/', '../x/./../.y', 'a//b', '..']) {
  console.log(JSON.stringify([path.normalize(each), path.dirname(each), path.basename(each), path.extname(each), path.parse(each), path.join('r', each), path.relative('/a/z', path.resolve('/a', each))]));
}
console.log(path.win32.join('C:/a', '..\\b'), path.win32.parse('\\\\host\\share\\a.b'), path.win32.relative('C:\\a\\b', 'c:\\A\\c'), path.matchesGlob('a/b/c.js', 'a/**/*.js'));
attempt(() => path.join('a', 1));

const address = new URL('../ü?q=a b#x', 'HTTPS://user@bücher.example:443/a/b/c');
address.searchParams.append('r', '~ &');
address.port = 81;
console.log(address.href, address.origin, [...address.searchParams], URL.canParse('nope'), JSON.stringify({ address }));
attempt(() => new URL('nope'));
console.log(url.pathToFileURL('/a b/#?%é').href, url.fileURLToPath('file:///a%20b/%C3%A9?x'), url.domainToUnicode('xn--bcher-kva.example'));
console.log({ ...url.parse('http://u:p@Host.com:80/a b?x=1&x=2#h', true) }, url.parse('/only?path').path, url.format({ protocol: 'https', hostname: 'h', pathname: 'p', query: { a: [1, 2] } }));
console.log(url.resolve('http://h/a/b?q', '../c'), url.resolve('/one/two', 'three'), url.resolve('http://h/a', '//other/b'));
console.log(querystring.parse('a=1&a=2&b=x+y%21&c&d=%zz'), querystring.stringify({ a: [1, 'é'], b: null, c: true }));

const options = { force: { type: 'boolean', short: 'f' }, name: { type: 'string', short: 'n', multiple: true }, level: { type: 'string', default: '3' } };
console.log(util.parseArgs({ args: ['-fnA', '--name=B', 'file', '--', '-x'], options, allowPositionals: true }));
attempt(() => util.parseArgs({ args: ['--what'], options }));
attempt(() => util.parseArgs({ args: ['--name'], options }));
console.log(util.parseEnv('B="x\\ny" # note\nexport A = 1 # note\n'), [util.styleText(['red', 'bold'], 'x', { validateStream: false })], util.getSystemErrorName(-2));
console.log(Object.keys(util.types).sort().filter((name) => [new Map(), async () => {}, Object(1), new Uint8Array(1)].some(util.types[name])));

const emitter = new EventEmitter();
emitter.on('a', (...values) => console.log('on', values)).prependOnceListener('a', () => console.log('first'));
console.log(emitter.emit('a', 1, 2), emitter.emit('a'), emitter.emit('b'), emitter.eventNames(), emitter.listenerCount('a'));
attempt(() => emitter.emit('error', 'text'));
console.log(new (class Mine extends EventEmitter { value = 1; })());

const target = new EventTarget();
const controller = new AbortController();
target.addEventListener('go', (event) => event.preventDefault(console.log(event.detail, event.target === target)), { signal: controller.signal });
console.log(target.dispatchEvent(new CustomEvent('go', { detail: 5, cancelable: true })));
const either = AbortSignal.any([controller.signal]);
either.onabort = () => console.log(either.reason.name, either.reason.code, either.reason instanceof Error);
controller.abort();
console.log(target.dispatchEvent(new CustomEvent('go', { cancelable: true })));

const original = { date: new Date(0), map: new Map([[1, { a: /x/y }]]), bytes: Buffer.from('ab').subarray(1), instance: new (class A { x = 1; })() };
original.self = original;
console.log(structuredClone(original), structuredClone(new RangeError('r', { cause: 1 })).cause);
const moved = new ArrayBuffer(2);
console.log(structuredClone(moved, { transfer: [moved] }).byteLength, moved.detached);
attempt(() => structuredClone({ run() {} }));
attempt(() => structuredClone(new WeakMap()));

for (const name of ['md5', 'sha1', 'SHA256', 'sha512-256', 'sha3-256']) {
  console.log(crypto.createHash(name).update('a').copy().update(Buffer.from('bc')).digest('hex'), crypto.createHmac(name, 'k'.repeat(150)).update('abc').digest('base64'));
}
console.log(crypto.hash('sha1', 'é'), crypto.pbkdf2Sync('p', 's', 9, 40, 'sha1').toString('hex'), crypto.hkdfSync('sha256', 'k', 's', 'i', 5));
console.log(/^[\da-f]{8}-[\da-f]{4}-4/.test(crypto.randomUUID()), crypto.randomBytes(5).length, crypto.randomInt(7, 8), crypto.timingSafeEqual(Buffer.of(1), Buffer.of(2)));
attempt(() => crypto.createHash('nope'));
attempt(() => globalThis.crypto.getRandomValues(new Float32Array(1)));

performance.mark('from', { startTime: 1 });
console.log(performance.measure('span', { start: 'from', duration: 2 }), performance.getEntriesByType('mark').length);
process.env.NUMBER = 5;
console.log([process.env.NUMBER], delete process.env.NUMBER, 'NUMBER' in process.env, `${process}`, Object.keys(process.memoryUsage()));
attempt(() => (process.exitCode = 'x'));
new Blob(['a', Buffer.from('é')]).text().then(console.log);
