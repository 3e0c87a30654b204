const { check, systemErrorMap } = require('internal/errors');
const process = require('process');

const system = binding('system');

/** The kernel counts time in hundredths of a second. */
const MILLISECONDS_PER_TICK = 10;

function readProc(name) {
  const text = binding('fs').readText(`/proc/${name}`);
  return typeof text === 'string' ? text : '';
}

const memory = (field) =>
  1024 * (new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readProc('meminfo'))?.[1] ?? 0);

/** @type {() => object[]} */
function cpus() {
  const details = readProc('cpuinfo');
  const [models, speeds] = [/^model name\s*: (.*)/gm, /^cpu MHz\s*: (\d+)/gm].map((field) => [
    ...details.matchAll(field),
  ]);
  return (readProc('stat').match(/^cpu\d.*/gm) ?? []).map((line, index) => {
    const [, user, nice, sys, idle, , irq] = line
      .split(' ')
      .map((ticks) => ticks * MILLISECONDS_PER_TICK);
    const [model, speed] = [models[index]?.[1] ?? 'unknown', Number(speeds[index]?.[1] ?? 0)];
    return { model, speed, times: { user, nice, sys, idle, irq } };
  });
}

/** @type {() => object} */
function userInfo() {
  const [username, homedir, shell] = check(system.user(), 'uv_os_get_passwd');
  return {
    __proto__: null,
    uid: process.geteuid(),
    gid: process.getegid(),
    username,
    homedir,
    shell,
  };
}

module.exports = require('internal/lazy')(
  {
    EOL: '\n',
    devNull: '/dev/null',
    arch: () => process.arch,
    platform: () => process.platform,
    type: () => system.names()[0],
    release: () => system.names()[1],
    version: () => system.names()[2],
    machine: () => system.names()[3],
    hostname: () => system.names()[4],
    endianness: () => 'LE',
    availableParallelism: () => system.parallelism(),
    cpus,
    totalmem: () => memory('MemTotal'),
    freemem: () => memory('MemAvailable'),
    loadavg: () => readProc('loadavg').split(' ', 3).map(Number),
    uptime: () => parseFloat(readProc('uptime')),
    userInfo,
    homedir: () => process.env.HOME ?? userInfo().homedir,
    tmpdir: () =>
      (process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp').replace(
        /(?<=.)\/$/,
        '',
      ),
    ...require('internal/unsupported').unsupportedFunctions(
      'os',
      'getPriority networkInterfaces setPriority',
    ),
  },
  {
    constants: () => ({
      __proto__: null,
      errno: {
        __proto__: null,
        ...Object.fromEntries(Array.from(systemErrorMap(), ([errno, [name]]) => [name, -errno])),
      },
      signals: Object.freeze({ __proto__: null, ...require('internal/process/signals').numbers }),
    }),
  },
);
