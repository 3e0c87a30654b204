const { AsyncLocalStorage } = require('async_hooks');
const fs = require('fs');
const timers = require('timers/promises');
const { promisify } = require('util');

const log = (text) => () => console.log(text);

async function order() {
  await new Promise((resolve) => fs.stat(__filename, () => {
    setTimeout(() => {
      console.log('timer 1');
      Promise.resolve().then(log('job of timer 1'));
      process.nextTick(log('tick of timer 1'));
    });
    setTimeout(log('timer 2'));
    setTimeout(resolve, 5);
    setImmediate(() => {
      console.log('immediate 1');
      process.nextTick(log('tick of immediate 1'));
    });
    setImmediate(log('immediate 2'));
    clearImmediate(setImmediate(log('never')));
    queueMicrotask(() => {
      process.nextTick(log('tick of job'));
      queueMicrotask(log('job of job'));
    });
    process.nextTick(() => process.nextTick(log('tick of tick')));
  }));
}

async function timerObjects() {
  const timer = setTimeout(log('never'), 1);
  clearTimeout(+timer);
  console.log(setTimeout(log('never'), 1e6).unref().hasRef());
  await new Promise((resolve) => {
    let count = 0;
    setInterval(function (step) {
      console.log('interval', count += step);
      if (count === 6) resolve(clearInterval(this));
    }, 1, 2);
  });
  const keeper = setTimeout(log('never'), 1e6);
  console.log(await Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value);
  clearTimeout(keeper);
  console.log(await timers.setTimeout(1, 'waited'), await promisify(setImmediate)('soon'));
  await timers.setTimeout(1e6, 0, { signal: AbortSignal.timeout(1) }).catch((error) => console.log(error.code, error.cause.name));
}

async function storage() {
  const local = new AsyncLocalStorage();
  const follow = async () => {
    await timers.setTimeout(1);
    await new Promise(process.nextTick);
    await fs.promises.stat(__filename);
    return new Promise((resolve) => setImmediate(() => resolve([local.getStore(), local.exit(() => local.getStore())])));
  };
  console.log(await Promise.all([local.run('a', follow), local.run('b', follow), follow()]), local.getStore());
}

async function failures() {
  process.on('uncaughtException', (error, origin) => console.log('uncaught', error.message, origin));
  process.on('rejectionHandled', log('handled late'));
  process.nextTick(() => { throw new Error('in a tick'); });
  process.nextTick(log('the next tick'));
  await timers.setTimeout(2);
  Promise.reject(new Error('nobody'));
  const saved = Promise.reject(new Error('saved by a tick'));
  process.nextTick(() => saved.catch(log('caught')));
  await timers.setTimeout(2);
  process.on('unhandledRejection', (reason) => console.log('unhandled', reason));
  const late = Promise.reject(7);
  await timers.setTimeout(2);
  late.catch(() => {});
}

process.once('beforeExit', () => setTimeout(log('one more turn')));
process.on('beforeExit', log('beforeExit')).on('exit', (code) => console.log('exit', code));
order().then(timerObjects).then(storage).then(failures);
