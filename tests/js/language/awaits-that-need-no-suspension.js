// An await goes straight on only where no script could tell.

const log = [];
async function settled() {
  await null;
  // Nothing else is waiting.
  for (let turn = 0; turn < 30; turn++) assertEqual([await turn, await Promise.resolve(-turn)], [turn, -turn]);
  assertEqual([await null, await undefined], [null, undefined]);

  Promise.resolve().then(() => log.push('job'));
  await 0;
  log.push('after the job');

  // A function that is called from here has a caller to return to first.
  const inner = (async () => (await 0, log.push('callee')))();
  log.push('caller');
  await inner;

  // Reading `constructor` queues a job.
  const spy = Object.defineProperty(Promise.resolve(), 'constructor', {
    get: () => (Promise.resolve().then(() => log.push('queued by the getter')), Promise),
  });
  await spy;
  log.push('after the getter');

  try {
    await Promise.reject(new Error('rejected'));
  } catch (error) {
    log.push(error.message);
  }
  log.push(await 'fulfilled again');
  log.push(await { then: (resolve) => resolve('thenable') });
  for await (const item of (async function* () { yield await 1; yield await 2; })()) log.push(item);
}
settled().then(() => print(log.join('\n')));
