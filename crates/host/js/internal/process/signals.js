// Signals as events of `process`. A handler writes each one's number to a pipe that the loop watches.

const { callError, coded } = require('internal/errors');

const io = binding('io');

const numbers = Object.assign(Object.create(null), Object.fromEntries(binding('system').signals()));
let watcher;

/** @type {(number: number) => string | undefined} */
const nameOf = (number) => Object.keys(numbers).find((name) => numbers[name] === number);

/** @type {(signal: string | number) => number} */
function numberOf(signal) {
  const number = typeof signal === 'string' ? numbers[signal.toUpperCase()] : signal;
  if (nameOf(number)) return number;
  throw coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
}

function watch() {
  const pipe = require('internal/errors').check(io.openSignalPipe(), 'pipe');
  watcher = new (require('internal/loop/tasks').Watcher)(pipe, false, () => {
    const byte = new Uint8Array(1);
    if (binding('fs').read(pipe, byte, 0, 1) > 0) {
      require('process').emit(nameOf(byte[0]), nameOf(byte[0]), byte[0]);
    }
  });
  watcher.setReferenced(false);
  watcher.begin();
}

/** @type {(name: string) => void} */
function startCatching(name) {
  if (!(name in numbers)) return;
  if (!watcher) watch();
  const failure = io.catchSignal(numbers[name], true);
  if (failure) throw callError(failure, 'uv_signal_start');
}

/** @type {(name: string) => void} */
function stopCatching(name) {
  if (name in numbers) io.catchSignal(numbers[name], false);
}

module.exports = { nameOf, numberOf, numbers, startCatching, stopCatching };
