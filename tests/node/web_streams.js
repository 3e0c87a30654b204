const { Readable, Writable } = require('stream');
const { text } = require('stream/consumers');
const { pipeline } = require('stream/promises');

const doubling = () => new TransformStream({
  transform: (chunk, output) => [chunk, chunk].forEach((each) => output.enqueue(each)),
  flush: (output) => output.enqueue('end'),
});

async function main() {
  let pulls = 0;
  const endless = new ReadableStream({ pull: (output) => output.enqueue(++pulls), cancel: (reason) => console.log('cancelled', reason) }, { highWaterMark: 2 });
  const reader = endless.getReader();
  console.log(await reader.read(), endless.locked);
  await new Promise(setImmediate);
  await reader.cancel(`after ${pulls}`);
  console.log(await reader.read());

  const branches = ReadableStream.from(['a', 'b']).pipeThrough(doubling()).tee();
  console.log(await Promise.all(branches.map((branch) => Array.fromAsync(branch))));
  console.log(await Array.fromAsync(ReadableStream.from(['\ud83d', '\ude00']).pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream())));

  const refusing = new WritableStream({ write: () => Promise.reject(new Error('refused')) });
  const source = new ReadableStream({ pull: (output) => output.enqueue(0), cancel: (reason) => console.log('source told', reason.message) });
  await source.pipeTo(refusing).catch((error) => console.log(error.message, refusing.locked));
  const broken = new TransformStream({ transform() { throw new Error('broken'); } });
  await Array.fromAsync(ReadableStream.from([1]).pipeThrough(broken)).catch((error) => console.log(error.message));

  console.log(await text(Readable.fromWeb(new Blob(['from a blob']).stream())), await Array.fromAsync(Readable.toWeb(Readable.from([1, 2]))));
  await pipeline(Readable.from(['x']), Writable.fromWeb(new WritableStream({ write: (chunk) => console.log(`${chunk}`), close: () => console.log('closed') })));
}
main();
