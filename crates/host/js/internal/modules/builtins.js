// The names of Node's own modules.

const NAMES = (
  'assert assert/strict async_hooks buffer child_process cluster console constants ' +
  'crypto dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 ' +
  'https inspector inspector/promises module net os path path/posix path/win32 perf_hooks ' +
  'process punycode querystring readline readline/promises repl stream stream/consumers ' +
  'stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url ' +
  'util util/types v8 vm wasi worker_threads zlib node:sea node:sqlite node:test ' +
  'node:test/reporters'
).split(' ');

/**
 * The name without `node:`, if the request is for one of them.
 * @type {(request: string) => string | undefined}
 */
function builtinName(request) {
  const name = request.startsWith('node:') ? request.slice('node:'.length) : request;
  return NAMES.includes(request) || (name !== request && NAMES.includes(name)) ? name : undefined;
}

/** @type {(request: string) => Error} */
function unknownBuiltin(request) {
  const message = `No such built-in module: ${request}`;
  return require('internal/errors').coded(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', message);
}

module.exports = { NAMES, builtinName, unknownBuiltin };
