// `spawnSync`: a loop of its own, which feeds the child and collects its output until it ends.

const { Buffer } = require('buffer');
const { launch, launchError, readEnding } = require('internal/child/launch');
const { errnoOf } = require('internal/errors');
const { bytesOf } = require('internal/fs/arguments');
const { isTransient, readSome } = require('internal/stream/descriptor');

const fs = binding('fs');
const host = binding('process');

class Exchange {
  /** What to do when a descriptor is ready, by the descriptor. Each step gives whether it is done. */
  #steps = new Map();
  #size = 0;
  errno;

  /** @type {(plan: object, pid: number) => Exchange} */
  constructor(plan, pid) {
    this.plan = plan;
    this.pid = pid;
  }

  /** @type {(descriptor: number, input: Uint8Array) => void} */
  feed(descriptor, input) {
    let sent = 0;
    this.#steps.set(descriptor, [
      true,
      () => {
        const count = fs.write(descriptor, input, sent, input.byteLength - sent);
        sent += Math.max(count, 0);
        const isDone = sent === input.byteLength || (count < 0 && !isTransient(count));
        if (isDone) binding('child').endWriting(descriptor);
        return isDone;
      },
    ]);
  }

  /** @type {(descriptor: number, chunks: Buffer[]) => void} */
  collect(descriptor, chunks) {
    this.#steps.set(descriptor, [
      false,
      () => {
        const chunk = readSome(descriptor);
        if (!Buffer.isBuffer(chunk)) return chunk !== undefined;
        chunks.push(chunk);
        this.#size += chunk.length;
        if (this.#size > (this.plan.maxBuffer ?? 1024 * 1024)) this.#abandon('ENOBUFS');
        return false;
      },
    ]);
  }

  #abandon(code) {
    this.errno ??= errnoOf(code);
    this.#steps.clear();
    host.kill(
      this.pid,
      require('internal/process/signals').numberOf(this.plan.killSignal ?? 'SIGTERM'),
    );
  }

  /** @type {(endPipe: number) => void} */
  run(endPipe) {
    const deadline = this.plan.timeout > 0 ? host.now() + this.plan.timeout : Infinity;
    this.#steps.set(endPipe, [false, () => true]);
    while (this.#steps.size > 0) {
      const waiting = Array.from(this.#steps, ([descriptor, [isForWriting]]) => [
        descriptor,
        isForWriting,
      ]);
      for (const index of binding('io').wait(waiting, deadline - host.now())) {
        if (this.#steps.get(waiting[index][0])?.[1]()) this.#steps.delete(waiting[index][0]);
      }
      if (this.#steps.size > 0 && host.now() >= deadline) this.#abandon('ETIMEDOUT');
    }
  }
}

/** @type {(given: object) => object} */
module.exports = function runToEnd(given) {
  const isText = given.encoding && given.encoding !== 'buffer';
  const input = bytesOf(given.input ?? '', isText ? given.encoding : undefined, 'options.input');
  const plan = given.input == null ? given : { ...given, stdio: given.stdio.with(0, 'pipe') };
  const { ends, error, pid, endPipe } = launch(plan);
  const closeAll = () =>
    ends.forEach((descriptor) => descriptor !== undefined && fs.close(descriptor));
  if (error) {
    closeAll();
    return {
      error: launchError(error, 'spawnSync', plan),
      status: null,
      signal: null,
      output: null,
      pid: 0,
      stdout: undefined,
      stderr: undefined,
    };
  }
  const exchange = new Exchange(plan, pid);
  const collected = ends.map((descriptor, index) =>
    descriptor === undefined || index === 0 ? null : [],
  );
  if (ends[0] !== undefined) exchange.feed(ends[0], input);
  collected.forEach((chunks, index) => chunks && exchange.collect(ends[index], chunks));
  exchange.run(endPipe);
  closeAll();
  const [status, signal] = readEnding(endPipe);
  const output = collected.map(
    (chunks) =>
      chunks && (isText ? Buffer.concat(chunks).toString(plan.encoding) : Buffer.concat(chunks)),
  );
  const failure = exchange.errno && { error: launchError(exchange.errno, 'spawnSync', plan) };
  return { ...failure, status, signal, output, pid, stdout: output[1], stderr: output[2] };
};
