// Chooses the next task, in the phases of Node's loop: timers, input and output, immediates. Timers
// and immediates use no iterator, which a program may have replaced.

const context = require('internal/loop/context');
const Heap = require('internal/loop/heap');
const Queue = require('internal/queue');

const io = binding('io');
const { now } = binding('process');

const BETWEEN_TURNS = 0;
const TIMERS = 1;
const EVENTS = 2;
const IMMEDIATES = 3;
/** Waking a little late lets timers that were set together run in one turn. */
const SLACK_MILLISECONDS = 0.2;

const timers = new Heap();
const watchers = new Set();
let immediates = new Queue();
/** Results that are handed over after the next immediates, and those whose wait is over. */
let started = new Queue();
let finished = new Queue();
/** The tasks that are left in this phase. */
let ready = new Queue();

let phase = BETWEEN_TURNS;
let turnStarted = -1;
/** How many tasks keep the program running. */
let holds = 0;

/** Something that the loop will call. While it is pending and referenced, the program goes on. */
class Task {
  isPending = false;
  isReferenced = true;
  deadline = 0;
  sequence = 0;
  place = -1;

  /** @param {() => void} callback */
  constructor(callback) {
    this.callback = callback;
    this.context = context.current();
  }

  #change(isPending, isReferenced) {
    holds += Number(isPending && isReferenced) - Number(this.isPending && this.isReferenced);
    this.isPending = isPending;
    this.isReferenced = isReferenced;
  }

  /** @type {(isReferenced: boolean) => void} */
  setReferenced(isReferenced) {
    this.#change(this.isPending, isReferenced);
  }

  cancel() {
    if (this.place >= 0) timers.remove(this);
    this.#change(false, this.isReferenced);
  }

  /** @type {(milliseconds: number, from?: number) => void} */
  runAfter(milliseconds, from = now()) {
    this.cancel();
    this.deadline = from + milliseconds;
    timers.add(this);
    this.begin();
  }

  runImmediately() {
    immediates.push(this);
    this.begin();
  }

  begin() {
    this.#change(true, this.isReferenced);
  }

  run() {
    this.cancel();
    context.enter(this.context);
    this.callback();
  }
}

/** A task that runs whenever a descriptor is ready, from `begin` until `cancel`. */
class Watcher extends Task {
  /** @type {(descriptor: number, isForWriting: boolean, callback: () => void) => Watcher} */
  constructor(descriptor, isForWriting, callback) {
    super(callback);
    this.interest = [descriptor, isForWriting];
  }

  begin() {
    watchers.add(this);
    super.begin();
  }

  cancel() {
    watchers.delete(this);
    super.cancel();
  }

  run() {
    context.enter(this.context);
    this.callback();
  }
}

/**
 * Calls back as if another thread had done some work, which takes a turn of the loop.
 * @type {(callback: () => void) => void}
 */
function deliverLater(callback) {
  const task = new Task(callback);
  task.begin();
  started.push(task);
}

function waitForEvents() {
  const isBusy = holds === 0 || immediates.length + started.length + finished.length > 0;
  const timeout = isBusy ? 0 : (timers.first?.deadline ?? Infinity) - now() + SLACK_MILLISECONDS;
  ready = finished;
  if (watchers.size === 0) {
    io.wait([], timeout);
  } else {
    const watched = Array.from(watchers);
    for (const index of io.wait(
      watched.map((watcher) => watcher.interest),
      timeout,
    ))
      ready.push(watched[index]);
  }
  // The wait may have ended an `Atomics.waitAsync`, whose jobs run only after a task.
  const pause = new Task(() => {});
  pause.begin();
  ready.push(pause);
}

/** Gives false if nothing is left to wait for. */
function enterNextPhase() {
  if (phase === BETWEEN_TURNS) {
    if (holds === 0) return false;
    // Node's own start-up outlasts a timer of one millisecond, and programs have come to expect it.
    if (turnStarted < 0 && timers.first?.deadline <= now() + 1) io.wait([], 1);
    turnStarted = now();
  } else if (phase === TIMERS) {
    waitForEvents();
  } else if (phase === EVENTS) {
    finished = started;
    ready = immediates;
    started = new Queue();
    immediates = new Queue();
  }
  phase = phase === IMMEDIATES ? BETWEEN_TURNS : phase + 1;
  return true;
}

function nextTask() {
  do {
    if (phase === TIMERS && timers.first?.deadline <= turnStarted) return timers.first;
    while (ready.length > 0) {
      const task = ready.shift();
      if (task.isPending) return task;
    }
  } while (enterNextPhase());
  return undefined;
}

binding('loop').setTaskRunner(function runNextTask() {
  const task = nextTask();
  task?.run();
  context.enter(context.NONE);
  return task !== undefined;
});

module.exports = { Task, Watcher, deliverLater };
