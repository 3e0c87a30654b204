// Promises, `await`, async generators and timers take their turns in the specification's order.

const log = [];
let ticks = Promise.resolve();
for (let tick = 1; tick <= 8; tick++) ticks = ticks.then(() => log.push(tick));

(async () => {
  await 0;
  log.push('await');
  await new Promise((resolve) => resolve(Promise.resolve()));
  log.push('adopted');
})();

async function* numbers() {
  try {
    yield 'a';
    yield 'unreached';
  } finally {
    log.push('closed');
  }
}
const generator = numbers();
generator.next().then(({ value }) => log.push(value));
generator.return('r').then(({ value }) => log.push(value));
generator.next().then(({ done }) => log.push(done));

Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => log.push(error.errors.join('+')));
Promise.reject(3).finally(() => log.push('finally')).catch((reason) => log.push(`caught ${reason}`));

setTimeout(() => print(log.join()), 2);
setTimeout(() => log.push('timer'), 1);
clearTimeout(setTimeout(() => log.push('cleared'), 0));
