const readline = require('readline');
const { Duplex, PassThrough, Readable, Transform, Writable, compose, finished, pipeline } = require('stream');
const { json, text } = require('stream/consumers');
const promises = require('stream/promises');
const zlib = require('zlib');

const settle = async () => { for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate); };
let events = [];

function watch(name, stream) {
  const { emit } = stream;
  stream.emit = (event, value) => {
    if (typeof event === 'string') events.push(`${name}.${event}${event === 'data' || event === 'error' ? `(${value.code ?? value})` : ''}`);
    return event === 'error' && stream.listenerCount('error') === 0 ? true : emit.call(stream, event, value);
  };
  return stream;
}

const upper = () => new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()), flush: (done) => done(null, '!') });
const slow = (options) => new Writable({ write: (chunk, _, done) => setImmediate(done, void events.push(`write(${chunk})`)), ...options });

const cases = {
  flowing() {
    const source = watch('r', new Readable({ read() {} }));
    source.on('data', () => {});
    ['a', 'b', null].forEach((chunk) => source.push(chunk));
  },
  paused() {
    const source = watch('r', new Readable({ encoding: 'utf8', read() {} }));
    source.on('readable', () => { while (source.read(2) !== null); });
    source.push('abc');
    setImmediate(() => [Buffer.of(0xc3), Buffer.of(0xa9), 'z', null].forEach((chunk) => source.push(chunk)));
  },
  backpressure() {
    watch('r', Readable.from(['aa', 'bb', 'cc'])).pipe(watch('w', slow({ highWaterMark: 1 })));
  },
  corked() {
    const sink = watch('w', slow({ writev: (entries, done) => done(void events.push(`writev(${entries.length})`)), final: (done) => done(void events.push('final')) }));
    sink.cork();
    events.push(sink.write('a', () => events.push('wrote a')), sink.write('b'), sink.writableLength);
    sink.end('c', () => events.push('ended'));
  },
  writeAfterEnd() {
    watch('w', slow()).end().write('late', (error) => events.push(error.code));
  },
  construct() {
    watch('w', slow({ construct: (done) => setImmediate(done, void events.push('construct')) })).end('x');
  },
  destroy() {
    const source = watch('r', new Readable({ read() {} }));
    finished(source, (error) => events.push(error.code));
    source.destroy();
  },
  failingPipeline() {
    const broken = new Transform({ transform: (_, __, done) => done(new Error('broken')) });
    const parts = [Readable.from(['a', 'b']), broken, slow()];
    pipeline(...parts, (error) => events.push(error.message, parts.map((part) => part.destroyed)));
  },
  transform() {
    watch('t', upper()).end('a').resume();
  },
  duplex() {
    const both = watch('d', new Duplex({ allowHalfOpen: false, read() { this.push(null); }, write: (_, __, done) => done() }));
    events.push(both instanceof Writable, both instanceof Readable);
    both.resume();
  },
};

async function main() {
  for (const [name, run] of Object.entries(cases)) {
    events = [];
    run();
    await settle();
    console.log(`${name}:`, events.join(' '));
  }
  const numbers = () => Readable.from([1, 2, 3, 4, 5]);
  console.log(await numbers().filter((n) => n % 2).map(async (n) => n * 2, { concurrency: 2 }).drop(1).toArray(), await numbers().reduce((a, b) => a + b));
  console.log(await promises.pipeline(['a', 'b'], upper(), async function* (source) { for await (const chunk of source) yield `<${chunk}>`; }, text).then((all) => all.replaceAll('><', '')));
  console.log(await text(compose(upper(), new PassThrough()).end('composed')), await json(Readable.from(['{"a":', '1}'])));
  console.log(await promises.pipeline(numbers(), async (source) => { for await (const n of source) return n; }).catch((error) => error.code));
  console.log(await promises.pipeline(new PassThrough(), slow(), { signal: AbortSignal.abort() }).catch((error) => error.name));
  const cut = numbers();
  for await (const n of cut) if (n === 2) break;
  console.log(cut.destroyed);

  const big = 'some words '.repeat(50_000);
  console.log(await text(Readable.from([big, 'end']).pipe(zlib.createGzip()).pipe(zlib.createUnzip())) === `${big}end`);
  console.log(`${zlib.gunzipSync(Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b')]))}`, zlib.deflateSync('hello'), zlib.gzipSync('').toString('hex'), zlib.crc32('hello'));
  console.log(`${zlib.inflateSync(zlib.deflateSync('words', { dictionary: Buffer.from(big) }), { dictionary: Buffer.from(big) })}`, `${zlib.inflateRawSync(zlib.deflateRawSync('raw', { level: 0 }))}`);
  for (const [bad, options] of [['nonsense'], [zlib.gzipSync(big).subarray(0, 40)], [zlib.gzipSync(big), { maxOutputLength: 9 }]]) {
    await new Promise((resolve) => zlib.gunzip(bad, options ?? {}, (error) => resolve(console.log(error.code, error.message))));
  }

  console.log(await Array.fromAsync(readline.createInterface({ input: Readable.from(['one\r', '\ntwo\n\nthr', 'ee']), crlfDelay: Infinity })));
  const [input, output] = [new PassThrough(), new PassThrough()];
  const editor = readline.promises.createInterface({ input, output, terminal: true, completer: (line) => [['complete'], line] });
  for (const keys of ['helo\x1b[Dl\r', 'one two\x17\x01>\r', '\x1b[A\x1b[A\x7f\r']) {
    setImmediate(() => input.write(keys));
    console.log([await editor.question('? ')]);
  }
  editor.close();
}
main();
