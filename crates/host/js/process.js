const EventEmitter = require('events');
const lazy = require('internal/lazy');
const { nextTick } = require('internal/loop/ticks');
const options = require('internal/options');
const validate = require('internal/validate');

const host = binding('process');
const errors = () => require('internal/errors');
const usage = () => require('internal/process/usage');
const signals = () => require('internal/process/signals');

/** The release of Node whose behaviour this follows. Libraries choose their paths by it. */
const NODE_VERSION = '26.10.0';
const V8_VERSION = '14.6.202.34';

const [execPath, argv0] = host.executable();
const [[pid, ppid, uid, euid, gid, egid], groups] = host.identity();
let exitCode;
let captureCallback = null;

function scriptArguments() {
  const [kind, path] = host.entry;
  if (kind !== 'file') return kind === 'stdin' ? ['-'] : [];
  return [require('path').resolve(host.cwd(), path)];
}

function exitWith(status) {
  if (require('internal/process/open_streams')[0]?.isRaw) process.stdin.setRawMode(false);
  host.exit(status);
}

function announceExit(fallback) {
  if (!process._exiting) {
    process._exiting = true;
    process.emit('exit', exitCode ?? fallback);
  }
  return (exitCode ?? fallback) & 0xff;
}

const Process = Object.defineProperty(function () {}, 'name', { value: 'process' });
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);
const process = new Process();
EventEmitter.init.call(process);

module.exports = Object.assign(
  process,
  {
    title: argv0,
    version: `v${NODE_VERSION}`,
    versions: { node: NODE_VERSION, v8: V8_VERSION, upshift: host.version },
    arch: { x86_64: 'x64', aarch64: 'arm64' }[host.system[1]] ?? host.system[1],
    platform: host.system[0] === 'macos' ? 'darwin' : host.system[0],
    release: { name: 'node' },
    config: { target_defaults: {}, variables: { v8_enable_pointer_compression: 1 } },
    features: {
      inspector: false,
      tls: false,
      require_module: true,
      typescript: binding('modules').stripTypes ? 'strip' : false,
    },
    argv: [execPath, ...scriptArguments(), ...host.arguments],
    execArgv: [...host.flags],
    argv0,
    execPath,
    pid,
    ppid,
    _exiting: false,
    nextTick,
    getuid: () => uid,
    geteuid: () => euid,
    getgid: () => gid,
    getegid: () => egid,
    getgroups: () => [...new Set([...groups, egid])],
    uptime: () => host.now() / 1000,
    reallyExit: exitWith,

    /** @type {(code?: number | string) => never} */
    exit(code) {
      if (code !== undefined) process.exitCode = code;
      process.reallyExit(announceExit(0));
    },

    abort: () => process.kill(pid, 'SIGABRT'),

    /** @type {() => string} */
    cwd() {
      const folder = host.cwd();
      return typeof folder === 'string' ? folder : errors().check(folder, 'uv_cwd');
    },

    /** @type {(folder: string) => void} */
    chdir(folder) {
      const failure = host.chdir(validate.string(folder, 'directory'));
      if (failure) errors().check(failure, 'chdir', host.cwd(), folder);
    },

    /** @type {(mask?: number | string) => number} */
    umask(mask) {
      const earlier = host.umask(require('internal/fs/arguments').modeOf(mask, 'mask', 0) & 0o777);
      if (mask === undefined) host.umask(earlier);
      return earlier;
    },

    /** @type {(id: number, signal?: string | number) => true} */
    kill(id, signal = 'SIGTERM') {
      if (id != (id | 0)) throw errors().invalidType('pid', 'number', id);
      const failure = host.kill(id | 0, signal === 0 ? 0 : signals().numberOf(signal));
      if (failure) throw errors().callError(failure, 'kill');
      return true;
    },

    /** @type {(warning: string | Error, ...details: unknown[]) => void} */
    emitWarning: (...values) => require('internal/process/warnings').emitWarning(...values),

    /** @type {(name: string) => object | undefined} */
    getBuiltinModule(name) {
      const builtin = require('internal/modules/builtins').builtinName(validate.string(name, 'id'));
      return builtin && require(builtin);
    },

    /** @type {(path?: string | URL) => void} */
    loadEnvFile(path = '.env') {
      const variables = require('internal/util/parse_env')(
        require('fs').readFileSync(path, 'utf8'),
      );
      for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
    },

    /** @type {(callback: ((error: unknown) => void) | null) => void} */
    setUncaughtExceptionCaptureCallback(callback) {
      captureCallback = callback === null ? null : validate.callback(callback, 'fn');
    },
    hasUncaughtExceptionCaptureCallback: () => captureCallback !== null,

    /**
     * Gives whether the program has dealt with it.
     * @type {(error: unknown, isFromPromise: boolean) => boolean}
     */
    _fatalException(error, isFromPromise) {
      const origin = isFromPromise ? 'unhandledRejection' : 'uncaughtException';
      process.emit('uncaughtExceptionMonitor', error, origin);
      captureCallback?.(error);
      return captureCallback !== null || process.emit('uncaughtException', error, origin);
    },

    /** @type {(isEnabled: boolean) => void} */
    setSourceMapsEnabled: (isEnabled) =>
      require('internal/modules/source_maps').setEnabled(isEnabled),
    /** @type {(handle: { ref?: Function }) => void} */
    ref: (handle) => void handle?.ref?.(),
    /** @type {(handle: { unref?: Function }) => void} */
    unref: (handle) => void handle?.unref?.(),
    openStdin: () => process.stdin.resume(),
  },
  require('internal/unsupported').unsupportedFunctions(
    'process',
    'binding dlopen execve getActiveResourcesInfo setgid setuid',
  ),
);

if (options.has('no-deprecation')) process.noDeprecation = true;

lazy(process, {
  env: () => require('internal/process/environment').env,
  hrtime: () => usage().hrtime,
  memoryUsage: () => usage().memoryUsage,
  cpuUsage: () => usage().cpuUsage,
  resourceUsage: () => usage().resourceUsage,
  availableMemory: () => require('os').freemem,
  allowedNodeEnvironmentFlags: () => new Set(),
});

const getter = (get) => ({ get, enumerable: true, configurable: true });

Object.defineProperties(process, {
  stdin: getter(() => require('internal/process/stdio')(0)),
  stdout: getter(() => require('internal/process/stdio')(1)),
  stderr: getter(() => require('internal/process/stdio')(2)),
  sourceMapsEnabled: getter(() => require('internal/modules/source_maps').isEnabled()),
  mainModule: {
    ...getter(() => require('internal/modules/cjs').state.main),
    set() {},
    enumerable: false,
  },
  exitCode: {
    ...getter(() => exitCode),
    set(code) {
      const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : code;
      exitCode =
        code == null ? undefined : validate.integer(number, 'code', -Number.MAX_SAFE_INTEGER);
    },
  },
  [Symbol.toStringTag]: { value: 'process', writable: true },
});

const isSignal = (name) => typeof name === 'string' && name.startsWith('SIG');
process.on('newListener', (name) => isSignal(name) && signals().startCatching(name));
process.on('removeListener', (name) => {
  if (isSignal(name) && process.listenerCount(name) === 0) signals().stopCatching(name);
});

binding('loop').setEnding({
  beforeExit: () => void process.emit('beforeExit', exitCode ?? 0),
  exit: announceExit,
  leave: (fallback) => exitWith(announceExit(fallback)),
});

if (host.variable('NODE_CHANNEL_FD') !== undefined)
  require('internal/child/channel').joinParent(process);
