const { Buffer, wrap } = require('internal/buffer/class');

/** @typedef {AsyncIterable<string | ArrayBufferView>} Source */

const bytesOf = (chunk) => (ArrayBuffer.isView(chunk) ? wrap(chunk) : Buffer.from(`${chunk}`));

/** @type {(source: Source) => Promise<Buffer>} */
const buffer = async (source) => Buffer.concat(await Array.fromAsync(source, bytesOf));

/** @type {(source: Source) => Promise<string>} */
const text = async (source) =>
  new (require('internal/web/encoding').TextDecoder)().decode(await buffer(source));

module.exports = {
  buffer,
  text,
  /** @type {(source: Source) => Promise<unknown>} */
  json: async (source) => JSON.parse(await text(source)),
  /** @type {(source: Source) => Promise<ArrayBuffer>} */
  arrayBuffer: async (source) => (await buffer(source)).buffer,
  /** @type {(source: Source) => Promise<Uint8Array>} */
  bytes: async (source) => new Uint8Array((await buffer(source)).buffer),
  /** @type {(source: Source) => Promise<Blob>} */
  blob: async (source) => new (require('internal/web/blob').Blob)([await buffer(source)]),
};
