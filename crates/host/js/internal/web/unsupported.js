// The globals of networking. Libraries name them while they load, and may never use them.

const { unsupportedFunction } = require('internal/unsupported');

for (const name of ['fetch', 'FormData', 'Headers', 'Request', 'Response', 'WebSocket']) {
  exports[name] = unsupportedFunction(name);
}
