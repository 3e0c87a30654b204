// The modules of Node that Upshift lacks.

const { unsupportedFunction, unsupportedFunctions } = require('internal/unsupported');

const HTTP = 'Agent Server createServer get globalAgent request';
const DNS =
  'Resolver getServers lookup lookupService resolve resolve4 resolve6 reverse ' +
  'setDefaultResultOrder setServers';

// The names that `import { name }` may ask for.
const NAMES = {
  cluster: 'Worker disconnect fork setupPrimary',
  dgram: 'Socket createSocket',
  dns: `${DNS} promises`,
  'dns/promises': DNS,
  domain: 'Domain create createDomain',
  http:
    `${HTTP} ClientRequest IncomingMessage OutgoingMessage ServerResponse ` +
    'METHODS STATUS_CODES validateHeaderName validateHeaderValue',
  http2: 'Http2ServerRequest Http2ServerResponse connect constants createSecureServer createServer',
  https: HTTP,
  inspector: 'Session close open waitForDebugger',
  'inspector/promises': 'Session close open waitForDebugger',
  net: 'BlockList Server Socket SocketAddress connect createConnection createServer',
  punycode: 'decode encode toASCII toUnicode',
  repl: 'REPLServer Recoverable start',
  sea: 'getAsset isSea',
  sqlite: 'DatabaseSync StatementSync',
  test: 'after afterEach before beforeEach describe it mock run suite test',
  'test/reporters': 'dot junit spec tap',
  tls: 'Server TLSSocket checkServerIdentity connect createSecureContext createServer',
  trace_events: 'createTracing getEnabledCategories',
  wasi: 'WASI',
  worker_threads: 'BroadcastChannel Worker receiveMessageOnPort',
};

const hostOf = (text) => binding('url').parse(`http://${text}/`)?.[6];
const isIPv4 = (text) => /^[\d.]+$/.test(text) && hostOf(text) === `${text}`;
const isIPv6 = (text) =>
  /^[\da-f:.]+(?:%[\w.-]+)?$/i.test(text) && hostOf(`[${`${text}`.split('%')[0]}]`) !== undefined;

// What is true of a program that uses none of the feature, and that libraries ask first.
const FACTS = {
  cluster: () => ({ isPrimary: true, isMaster: true, isWorker: false }),
  inspector: () => ({ url: () => undefined }),
  net: () => ({ isIP: (text) => (isIPv4(text) ? 4 : 6 * isIPv6(text)), isIPv4, isIPv6 }),
  worker_threads() {
    const { MessageChannel, MessagePort } = require('internal/web/messaging');
    return {
      isMainThread: true,
      parentPort: null,
      threadId: 0,
      workerData: null,
      MessageChannel,
      MessagePort,
    };
  },
};

const made = {};

/** @type {(name: string) => object} */
module.exports = function unsupportedModule(name) {
  if (!(name in made)) {
    const base = name === 'test' ? unsupportedFunction('node:test') : {};
    made[name] = Object.assign(
      base,
      unsupportedFunctions(`node:${name}`, NAMES[name]),
      FACTS[name]?.(),
    );
  }
  return made[name];
};
