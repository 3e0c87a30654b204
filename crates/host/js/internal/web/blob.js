const { Buffer, isArrayBuffer, wrap } = require('internal/buffer/class');
const defineInterface = require('internal/web/interface');

class Blob {
  #bytes;
  #type;

  /** @type {(parts?: Iterable<unknown>, options?: { type?: string }) => Blob} */
  constructor(parts = [], options = undefined) {
    if (typeof parts !== 'object' || !parts?.[Symbol.iterator])
      throw require('internal/errors').invalidType('sources', 'a sequence', parts);
    this.#bytes = Buffer.concat(
      Array.from(parts, (part) => {
        if (part instanceof Blob) return part.#bytes;
        return ArrayBuffer.isView(part)
          ? wrap(part)
          : Buffer.from(isArrayBuffer(part) ? part : `${part}`);
      }),
    );
    const type = `${options?.type ?? ''}`;
    this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  /** @type {(start?: number, end?: number, type?: string) => Blob} */
  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async bytes() {
    return new Uint8Array(this.#bytes);
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }

  async text() {
    return new (require('internal/web/encoding').TextDecoder)().decode(this.#bytes);
  }

  stream() {
    return require('stream/web').ReadableStream.from(
      this.size > 0 ? [new Uint8Array(this.#bytes)] : [],
    );
  }
}

class File extends Blob {
  #name;
  #lastModified;

  /** @type {(parts: Iterable<unknown>, name: string, options?: { type?: string, lastModified?: number }) => File} */
  constructor(parts, name, options = undefined) {
    super(parts, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }
}

exports.Blob = defineInterface(Blob, ['size', 'type']);
exports.File = defineInterface(File, ['size', 'type', 'name', 'lastModified']);
