// Watches files by looking at them again and again.

const EventEmitter = require('events');
const { optionsOf, pathOf } = require('internal/fs/arguments');
const files = require('internal/fs/files');
const folders = require('internal/fs/folders');
const { Stats } = require('internal/fs/stats');
const paths = require('path');
const { setInterval } = require('timers');

const WATCH_MILLISECONDS = 100;
const WATCH_FILE_MILLISECONDS = 5007;

const watchedFiles = new Map();

class FSWatcher extends EventEmitter {
  #timer;

  /** @type {(look: () => void, period: number, persistent?: boolean) => FSWatcher} */
  constructor(look, period, persistent = true) {
    super();
    this.#timer = setInterval(look, period);
    if (!persistent) this.unref();
  }

  ref() {
    this.#timer.ref();
    return this;
  }

  unref() {
    this.#timer.unref();
    return this;
  }

  close() {
    if (!this.#timer._destroyed) require('internal/loop/ticks').nextTick(() => this.emit('close'));
    this.#timer.close();
  }
}

/** A file that is absent, or can't be read just now, has all zeroes. */
function statOf(path) {
  const fields = binding('fs').stat(path, true);
  return new Stats(
    Array.isArray(fields) ? fields.map(Number) : Array.from({ length: 18 }, () => 0),
  );
}

const hasChanged = (before, after) =>
  ['ino', 'size', 'mtimeMs', 'ctimeMs'].some((key) => before[key] !== after[key]);

function survey(path, recursive) {
  const own = statOf(path);
  if (!own.isDirectory()) return new Map(own.nlink > 0 ? [[paths.basename(path), own]] : []);
  try {
    return new Map(
      folders.readdir(path, { recursive }).map((name) => [name, statOf(`${path}/${name}`)]),
    );
  } catch {
    // It changed while it was read, and the next look will see how.
    return undefined;
  }
}

/** @type {(path: unknown, options?: object | Function, listener?: Function) => FSWatcher} */
exports.watch = (target, options, listener = options) => {
  const path = paths.resolve(`${pathOf(target, 'filename')}`);
  const { persistent, recursive, signal } = optionsOf(options);
  files.access(path);
  let known = survey(path, recursive) ?? new Map();
  const watcher = new FSWatcher(
    () => {
      const before = known;
      known = survey(path, recursive) ?? before;
      for (const name of new Set([...before.keys(), ...known.keys()])) {
        const [was, is] = [before.get(name), known.get(name)];
        if (was?.ino !== is?.ino) watcher.emit('change', 'rename', name);
        else if (!is.isDirectory() && hasChanged(was, is)) watcher.emit('change', 'change', name);
      }
    },
    WATCH_MILLISECONDS,
    persistent,
  );
  signal?.addEventListener('abort', () => watcher.close());
  return typeof listener === 'function' ? watcher.on('change', listener) : watcher;
};

/** @type {(path: unknown, options: object | Function, listener?: Function) => FSWatcher} */
exports.watchFile = (target, options, listener = options) => {
  const path = paths.resolve(`${pathOf(target, 'filename')}`);
  const { persistent, interval = WATCH_FILE_MILLISECONDS } = optionsOf(options);
  let known = statOf(path);
  const look = () => {
    const before = known;
    known = statOf(path);
    if (hasChanged(before, known)) watchedFiles.get(path).emit('change', known, before);
  };
  if (!watchedFiles.has(path)) watchedFiles.set(path, new FSWatcher(look, interval, persistent));
  return watchedFiles.get(path).on('change', listener);
};

/** @type {(path: unknown, listener?: Function) => void} */
exports.unwatchFile = (target, listener) => {
  const path = paths.resolve(`${pathOf(target, 'filename')}`);
  const watcher = watchedFiles.get(path);
  if (listener) watcher?.off('change', listener);
  if (listener && watcher?.listenerCount('change') > 0) return;
  watcher?.close();
  watchedFiles.delete(path);
};
