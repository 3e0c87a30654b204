const { TextDecoder, TextEncoder } = require('internal/web/encoding');
const defineInterface = require('internal/web/interface');
const { ReadableStream, ReadableStreamDefaultReader } = require('internal/web/readable_stream');
const { invalidState } = require('internal/web/stream_parts');
const { WritableStream, WritableStreamDefaultWriter } = require('internal/web/writable_stream');

class TransformStream {
  #readable;
  #writable;

  /** @type {(transformer?: object, writableStrategy?: object, readableStrategy?: object) => TransformStream} */
  constructor(
    transformer = {},
    writableStrategy = undefined,
    readableStrategy = { highWaterMark: 0 },
  ) {
    let [input, output] = [];
    /** Settled while the readable side wants more. */
    let demand = Promise.withResolvers();
    let hasEnded = false;
    const stopInput = (reason) => {
      hasEnded = true;
      input.error(reason);
      demand.resolve();
    };
    const controller = {
      get desiredSize() {
        return output.desiredSize;
      },
      enqueue(chunk) {
        output.enqueue(chunk);
        if (output.desiredSize > 0) return;
        demand.resolve();
        demand = Promise.withResolvers();
      },
      error(reason) {
        output.error(reason);
        stopInput(reason);
      },
      terminate() {
        if (!hasEnded) output.close();
        stopInput(invalidState('TransformStream has been terminated'));
      },
    };
    const guarded = (run) =>
      Promise.try(run).catch((reason) => {
        controller.error(reason);
        throw reason;
      });
    const transform = (chunk) =>
      transformer.transform ? transformer.transform(chunk, controller) : controller.enqueue(chunk);
    this.#readable = new ReadableStream(
      {
        start: (own) => void (output = own),
        pull: () => demand.resolve(),
        cancel: (reason) =>
          Promise.try(() => transformer.cancel?.(reason)).finally(() => stopInput(reason)),
      },
      readableStrategy,
    );
    this.#writable = new WritableStream(
      {
        start(own) {
          input = own;
          return guarded(() => transformer.start?.(controller));
        },
        write: (chunk) => demand.promise.then(() => hasEnded || guarded(() => transform(chunk))),
        close: () =>
          guarded(() => transformer.flush?.(controller)).then(() => hasEnded || output.close()),
        abort: (reason) =>
          Promise.try(() => transformer.cancel?.(reason)).finally(() => output.error(reason)),
      },
      writableStrategy,
    );
  }

  get readable() {
    return this.#readable;
  }

  get writable() {
    return this.#writable;
  }
}

/** `convert` takes each chunk, and then nothing. Its empty results are dropped. */
function converting(convert) {
  const emit = (output, controller) => output.length > 0 && controller.enqueue(output);
  return {
    transform: (chunk, controller) => emit(convert(chunk), controller),
    flush: (controller) => emit(convert(), controller),
  };
}

class TextEncoderStream extends TransformStream {
  encoding = 'utf-8';

  constructor() {
    let halfPair = '';
    super(
      converting((chunk) => {
        const text = halfPair + (chunk ?? '');
        halfPair =
          chunk !== undefined && /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        return new TextEncoder().encode(text.slice(0, text.length - halfPair.length));
      }),
    );
  }
}

class TextDecoderStream extends TransformStream {
  /** @type {(label?: string, options?: object) => TextDecoderStream} */
  constructor(label, options) {
    const decoder = new TextDecoder(label, options);
    super(converting((chunk) => decoder.decode(chunk, { stream: chunk !== undefined })));
    this.encoding = decoder.encoding;
  }
}

class CountQueuingStrategy {
  /** @param {{ highWaterMark: number }} options */
  constructor({ highWaterMark }) {
    this.highWaterMark = highWaterMark;
  }

  size() {
    return 1;
  }
}

class ByteLengthQueuingStrategy extends CountQueuingStrategy {
  /** @type {(chunk: ArrayBufferView) => number} */
  size(chunk) {
    return chunk.byteLength;
  }
}

for (const Class of [
  TransformStream,
  TextEncoderStream,
  TextDecoderStream,
  CountQueuingStrategy,
  ByteLengthQueuingStrategy,
]) {
  exports[Class.name] = defineInterface(Class);
}
Object.assign(
  exports,
  require('internal/unsupported').unsupportedFunctions(
    'stream/web',
    'CompressionStream DecompressionStream',
  ),
  { ReadableStream, ReadableStreamDefaultReader, WritableStream, WritableStreamDefaultWriter },
);
