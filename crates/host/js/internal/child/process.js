const EventEmitter = require('events');
const { launch, launchError, readEnding } = require('internal/child/launch');
const Socket = require('internal/child/socket');
const { Watcher, deliverLater } = require('internal/loop/tasks');
const { nextTick } = require('internal/loop/ticks');

module.exports = class ChildProcess extends EventEmitter {
  connected = false;
  signalCode = null;
  exitCode = null;
  killed = false;
  #ending;
  /** The process itself and the streams from it, which `close` waits for. */
  #open = 1;

  /** @type {(plan: object) => void} */
  spawn(plan) {
    const { ends, error, pid, endPipe } = launch(plan);
    Object.assign(this, { spawnfile: plan.file, spawnargs: [plan.argv0, ...plan.args], pid });
    this.stdio = ends.map((descriptor, index) =>
      this.#attach(descriptor, index, plan.stdio[index] === 'ipc'),
    );
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    if (error)
      return nextTick(() => this.#finish([error, null], launchError(error, 'spawn', plan)));
    nextTick(() => this.emit('spawn'));
    this.#ending = new Watcher(endPipe, false, () => {
      this.#ending.cancel();
      this.#ending = undefined;
      this.#finish(readEnding(endPipe));
    });
    this.#ending.begin();
  }

  #attach(descriptor, index, isChannel) {
    if (descriptor === undefined) return null;
    const socket = isChannel
      ? require('internal/child/channel').connect(this, descriptor)
      : new Socket(descriptor, {
          readable: index !== 0,
          writable: index === 0 || index > 2,
          allowHalfOpen: false,
        });
    if (index > 0) {
      this.#open++;
      socket.on('close', () => this.#release());
    }
    return isChannel ? null : socket;
  }

  #finish(ending, error) {
    [this.exitCode, this.signalCode] = ending;
    this.stdin?.destroy();
    // Output that nothing reads would never end.
    deliverLater(() =>
      this.stdio.forEach(
        (stream) => stream?.readable && stream.readableFlowing === null && stream.resume(),
      ),
    );
    if (error) this.emit('error', error);
    else this.emit('exit', ...ending);
    this.#release();
  }

  #release() {
    if (--this.#open === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  /** @type {(signal?: string | number) => boolean} */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : require('internal/process/signals').numberOf(signal);
    const isSent =
      this.#ending !== undefined && binding('process').kill(this.pid, number) === undefined;
    this.killed ||= isSent;
    return isSent;
  }

  ref() {
    this.#ending?.setReferenced(true);
  }

  unref() {
    this.#ending?.setReferenced(false);
  }

  [Symbol.dispose]() {
    this.kill();
  }
};
