// The modules of Node that Upshift lacks.

const { unsupportedFunction, unsupportedFunctions } = require('internal/unsupported');

const HTTP = 'Agent Server createServer get globalAgent request';
const DNS = 'Resolver getServers lookup lookupService resolve resolve4 resolve6 reverse ' +
  'setDefaultResultOrder setServers';

// The names that `import { name }` may ask for.
const NAMES = {
  cluster: 'Worker disconnect fork setupPrimary',
  dgram: 'Socket createSocket',
  dns: `${DNS} promises`,
  'dns/promises': DNS,
  domain: 'Domain create createDomain',
  http: `${HTTP} ClientRequest IncomingMessage OutgoingMessage ServerResponse METHODS ` +
    'STATUS_CODES validateHeaderName validateHeaderValue',
  http2: 'Http2ServerRequest Http2ServerResponse connect constants createSecureServer createServer',
  https: HTTP,
  inspector: 'Session close open waitForDebugger',
  'inspector/promises': 'Session close open waitForDebugger',
  net: 'BlockList Server Socket SocketAddress connect createConnection createServer isIP isIPv4 ' +
    'isIPv6',
  punycode: 'decode encode toASCII toUnicode',
  repl: 'REPLServer Recoverable start',
  sea: 'getAsset isSea',
  sqlite: 'DatabaseSync StatementSync',
  'stream/web': 'ReadableStream TextDecoderStream TextEncoderStream TransformStream WritableStream',
  test: 'after afterEach before beforeEach describe it mock run suite test',
  'test/reporters': 'dot junit spec tap',
  tls: 'Server TLSSocket checkServerIdentity connect createSecureContext createServer',
  trace_events: 'createTracing getEnabledCategories',
  wasi: 'WASI',
  worker_threads: 'BroadcastChannel MessageChannel MessagePort Worker receiveMessageOnPort',
};

// What is true of a program that uses none of the feature, and that libraries ask first.
const FACTS = {
  cluster: { isPrimary: true, isMaster: true, isWorker: false },
  inspector: { url: () => undefined },
  worker_threads: { isMainThread: true, parentPort: null, threadId: 0, workerData: null },
};

const made = {};

/** @type {(name: string) => object} */
module.exports = function unsupportedModule(name) {
  if (!(name in made)) {
    const base = name === 'test' ? unsupportedFunction('node:test') : {};
    made[name] = Object.assign(base, unsupportedFunctions(`node:${name}`, NAMES[name]), FACTS[name]);
  }
  return made[name];
};
