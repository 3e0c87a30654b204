const { exec, execFileSync, execSync, fork, spawn, spawnSync } = require('child_process');
const { once } = require('events');
const { text } = require('stream/consumers');
const { promisify } = require('util');

const self = (code, options) => {
  const { status, signal, stdout, error } = spawnSync(process.execPath, ['-e', code], { encoding: 'utf8', ...options });
  console.log([status, signal, stdout, error?.code]);
};

async function parent() {
  console.log(execSync('echo $WORD; pwd', { env: { WORD: 'hi' }, cwd: '/' }), execFileSync('cat', { input: 'x'.repeat(900_000) }).length);
  self('process.stdin.pipe(process.stdout)', { input: 'piped' });
  self('process.exitCode = 3; process.on("exit", (code) => console.log(code))');
  self('process.on("exit", (code) => console.log(code)); Promise.reject(1)');
  self('process.on("SIGUSR2", (name) => process.exit(name.length)); process.kill(process.pid, "SIGUSR2"); setTimeout(() => {}, 1e5)');
  self('setInterval(() => {}, 1e3)', { timeout: 100 });
  console.log(spawnSync('no-such-program').error.message);
  try {
    execSync('echo bad >&2; exit 4', { stdio: 'pipe' });
  } catch (error) {
    console.log(error.status, [error.message]);
  }
  console.log(await promisify(exec)('echo out; echo err >&2'), await promisify(exec)('exit 2').catch((error) => [error.code, error.killed, error.cmd]));

  const sorter = spawn('sort');
  const closed = once(sorter, 'close');
  sorter.stdin.end('b\na\n');
  console.log([await text(sorter.stdout)], await closed);
  const sleeper = spawn('sleep', ['100']);
  console.log(sleeper.kill('SIGKILL'), await once(sleeper, 'exit'));
  console.log((await once(spawn('no-such-program'), 'error'))[0].code);

  const child = fork(__filename, ['child']);
  child.send({ numbers: [1, 2] });
  console.log((await once(child, 'message'))[0]);
  child.disconnect();
  console.log(await once(child, 'exit'));
}

if (process.send) process.on('message', ({ numbers }) => process.send({ sum: numbers[0] + numbers[1], role: process.argv[2] }));
else parent();
