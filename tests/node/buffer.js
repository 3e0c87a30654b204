const { StringDecoder } = require('string_decoder');

function attempt(run) {
  try {
    console.log(run());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

const text = 'aé€😀\ud800';
for (const encoding of ['utf8', 'utf16le', 'latin1', 'ascii']) {
  const bytes = Buffer.from(text, encoding);
  console.log(bytes, Buffer.byteLength(text, encoding), escape(bytes.toString(encoding)), bytes.toString('base64url'));
}
console.log(Buffer.from('aGk=aGk', 'base64'), Buffer.from('a G\nk_-', 'base64'), Buffer.from('abcz1', 'hex'), Buffer.from([257, -1, '3']));
console.log(Buffer.from([0xe2, 0x82, 0x41, 0xff]).toString(), Buffer.from('hello').toString('utf8', 1, -1), JSON.stringify(Buffer.of(1)));
console.log(Buffer.alloc(7, 'ab'), Buffer.alloc(4).fill(Buffer.of(1, 2), 1), Buffer.concat([Buffer.of(1), Uint8Array.of(2)], 4), Buffer.alloc(60));

const bytes = Buffer.alloc(8);
console.log(bytes.write('€€€'), bytes, bytes.write('ff', 7, 'hex'), bytes.subarray(-2), bytes.slice(1, 3).map((byte) => byte + 1));
console.log(bytes.writeInt32BE(-2), bytes.writeUIntLE(0x010203, 4, 3), bytes.readInt16LE(2), bytes.readUInt32BE(), bytes.readIntBE(0, 6), bytes.readBigInt64LE());
console.log(bytes.writeDoubleBE(1.5), bytes.readFloatBE(), bytes.swap16(), bytes.readBigUint64BE());
const words = Buffer.from('one two one');
console.log(words.indexOf('one', 1), words.lastIndexOf('one', -4), words.indexOf(0x77), words.includes('three'), words.indexOf(''));
console.log(words.copy(words, 0, 4, 7), `${words}`, words.compare(Buffer.from('two')), Buffer.compare(Buffer.of(1), Buffer.of(1, 0)), words.equals(words));

const shared = new ArrayBuffer(4);
Buffer.from(shared, 1, 2).fill(9);
console.log(shared, Buffer.isBuffer(new Uint8Array(1)), Buffer.isEncoding('UTF-8'), Buffer.from(Uint16Array.of(1, 258)));

attempt(() => Buffer.from(5));
attempt(() => Buffer.from('a', 'klingon'));
attempt(() => Buffer.alloc(-1));
attempt(() => bytes.readUInt32LE(5));
attempt(() => Buffer.alloc(1).readUInt16LE());
attempt(() => bytes.writeInt8(200));
attempt(() => bytes.writeBigUInt64LE(-1n));
attempt(() => Buffer.concat([1]));
attempt(() => [btoa('é'), atob(' 6Q ')]);
attempt(() => btoa('€'));
attempt(() => atob('a'));

for (const encoding of ['utf8', 'base64']) {
  const decoder = new StringDecoder(encoding);
  console.log(Array.from(Buffer.from('é😀'), (byte) => decoder.write(Buffer.of(byte))), decoder.end());
}
const wide = new StringDecoder('utf16le');
console.log([Buffer.of(0x41, 0, 0x3d, 0xd8), Buffer.of(0, 0xde)].map((piece) => wide.write(piece)));
const decoder = new TextDecoder();
console.log(decoder.decode(Buffer.of(0xef, 0xbb, 0xbf, 0xc3), { stream: true }), decoder.decode(Buffer.of(0xa9)), new TextDecoder('latin1').decode(Buffer.of(0xe9)));
console.log(new TextEncoder().encode('é'), new TextEncoder().encodeInto('a😀', new Uint8Array(4)));
attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(Buffer.of(0xff)));
attempt(() => new TextDecoder('nope'));
