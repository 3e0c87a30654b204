// Time and memory that the process has used.

const validate = require('internal/validate');

const host = binding('process');

const FIELDS = [
  'userCPUTime',
  'systemCPUTime',
  'maxRSS',
  'sharedMemorySize',
  'unsharedDataSize',
  'unsharedStackSize',
  'minorPageFault',
  'majorPageFault',
  'swappedOut',
  'fsRead',
  'fsWrite',
  'ipcSent',
  'ipcReceived',
  'signalsCount',
  'voluntaryContextSwitches',
  'involuntaryContextSwitches',
];

const nanoseconds = () => Math.round(host.now() * 1e6);

/** @type {(earlier?: [number, number]) => [number, number]} */
function hrtime(earlier = [0, 0]) {
  if (!Array.isArray(earlier))
    throw require('internal/errors').invalidType('time', 'Array', earlier);
  const elapsed = nanoseconds() - earlier[0] * 1e9 - earlier[1];
  const seconds = Math.floor(elapsed / 1e9);
  return [seconds, elapsed - seconds * 1e9];
}
hrtime.bigint = () => BigInt(nanoseconds());

/** @type {() => Record<string, number>} */
function resourceUsage() {
  return Object.fromEntries(host.resourceUsage().map((value, index) => [FIELDS[index], value]));
}

/** @type {(earlier?: { user: number, system: number }) => { user: number, system: number }} */
function cpuUsage(earlier = { user: 0, system: 0 }) {
  const [user, system] = host.resourceUsage();
  return {
    user: user - validate.number(earlier.user, 'prevValue.user'),
    system: system - validate.number(earlier.system, 'prevValue.system'),
  };
}

/** @type {() => Record<string, number>} */
function memoryUsage() {
  const [committed, heapUsed, external] = binding('engine').heapSizes();
  const heapTotal = Math.max(committed, heapUsed);
  return { rss: memoryUsage.rss(), heapTotal, heapUsed, external, arrayBuffers: external };
}
memoryUsage.rss = () =>
  host.system[0] === 'linux'
    ? require('internal/modules/source').read('/proc/self/statm').split(' ')[1] * host.pageSize()
    : resourceUsage().maxRSS * 1024;

module.exports = { cpuUsage, hrtime, memoryUsage, resourceUsage };
