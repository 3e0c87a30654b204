const { Buffer } = require('buffer');
const { planOf } = require('internal/child/launch');
const { abortedBy, coded } = require('internal/errors');
const process = require('process');

const DEFAULT_MAX_BUFFER = 1024 * 1024;

/** Sorts out a list, options and a callback, any of which may be left out. */
function sortArguments(values) {
  const isOptions = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
  return [
    values.find(Array.isArray) ?? [],
    { ...values.find(isOptions) },
    values.find((value) => typeof value === 'function'),
  ];
}

/** @type {(file: string, words?: string[] | object, options?: object) => object} */
function spawn(file, words, options) {
  const plan = planOf(file, words, options);
  const child = new (require('internal/child/process'))();
  child.spawn(plan);
  if (plan.timeout > 0 && child.pid) {
    const timer = require('timers').setTimeout(() => child.kill(plan.killSignal), plan.timeout);
    child.once('exit', () => timer.close());
  }
  if (plan.signal) {
    const abort = () => child.kill(plan.killSignal) && child.emit('error', abortedBy(plan.signal));
    child.once('exit', require('events').addAbortListener(plan.signal, abort)[Symbol.dispose]);
  }
  return child;
}

/** @type {(path: string | URL, words?: string[] | object, options?: object) => object} */
function fork(path, ...rest) {
  const [words, options] = sortArguments(rest);
  const isCode = (flag) => /^(?:-e|-p|-pe|--eval|--print)(?:=|$)/.test(flag);
  const ownFlags = process.execArgv.filter(
    (flag, index, all) => !isCode(flag) && !isCode(all[index - 1]),
  );
  const {
    execPath = process.execPath,
    execArgv = ownFlags,
    stdio = options.silent ? 'pipe' : 'inherit',
  } = options;
  const all = typeof stdio === 'string' ? [stdio, stdio, stdio, 'ipc'] : stdio;
  if (!all.includes('ipc'))
    throw coded(
      Error,
      'ERR_CHILD_PROCESS_IPC_REQUIRED',
      "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio",
    );
  if (options.serialization === 'advanced')
    throw require('internal/errors').unsupported('advanced serialization of messages');
  const script = `${require('internal/fs/arguments').pathOf(path, 'modulePath')}`;
  return spawn(execPath, [...execArgv, script, ...words], { ...options, stdio: all, shell: false });
}

/** Gives a function that gives all that has come. */
function gather(child, name, { encoding = 'utf8', maxBuffer = DEFAULT_MAX_BUFFER }, onOverflow) {
  const chunks = [];
  let size = 0;
  const isText = Buffer.isEncoding(encoding);
  if (isText) child[name].setEncoding(encoding);
  child[name].on('data', (chunk) => {
    chunks.push(chunk.slice(0, Math.max(maxBuffer - size, 0)));
    size += Buffer.byteLength(chunk, encoding);
    if (size > maxBuffer)
      onOverflow(
        coded(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`),
      );
  });
  return () => (isText ? chunks.join('') : Buffer.concat(chunks));
}

/** @type {(file: string, words?: string[], options?: object, callback?: Function) => object} */
function execFile(file, ...rest) {
  const [words, options, callback] = sortArguments(rest);
  const child = spawn(file, words, { ...options, stdio: 'pipe', timeout: 0 });
  const cmd = [file, ...words].join(' ');
  let failure;
  // The streams are destroyed too, since a shell's own children may hold them open.
  const stop = (error) => {
    failure ??= error;
    child.stdout.destroy();
    child.stderr.destroy();
    child.kill(options.killSignal);
  };
  const timer =
    options.timeout > 0 ? require('timers').setTimeout(stop, options.timeout) : undefined;
  const outputs = ['stdout', 'stderr'].map((name) => gather(child, name, options, stop));
  return child.on('error', stop).on('close', (code, signal) => {
    timer?.close();
    const [stdout, stderr] = outputs.map((read) => read());
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
        code,
        killed: child.killed,
        signal,
      });
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  });
}

/** @type {(command: string, options?: object, callback?: Function) => object} */
function exec(command, ...rest) {
  const [, options, callback] = sortArguments(rest);
  return execFile(command, { ...options, shell: options.shell || true }, callback);
}

for (const start of [exec, execFile]) {
  start[Symbol.for('nodejs.util.promisify.custom')] = (...values) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    promise.child = start(...values, (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
    );
    return promise;
  };
}

/** @type {(file: string, words?: string[] | object, options?: object) => object} */
const spawnSync = (file, words, options) =>
  require('internal/child/blocking')(planOf(file, words, options));

/** @type {(file: string, words?: string[] | object, options?: object) => Buffer | string} */
function execFileSync(file, ...rest) {
  const [words, options] = sortArguments(rest);
  const result = spawnSync(file, words, options);
  if (!options.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const detail = result.stderr?.length > 0 ? `\n${result.stderr}` : '';
  throw Object.assign(
    result.error ?? new Error(`Command failed: ${[file, ...words].join(' ')}${detail}`),
    result,
  );
}

/** @type {(command: string, options?: object) => Buffer | string} */
const execSync = (command, options) =>
  execFileSync(command, { ...options, shell: options?.shell || true });

module.exports = require('internal/lazy')(
  { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync },
  { ChildProcess: () => require('internal/child/process') },
);
