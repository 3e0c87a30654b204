const Interface = require('internal/readline/interface');

/** @type {(query: string, options?: { signal?: AbortSignal }) => Promise<string>} */
Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = function (
  query,
  options,
) {
  return require('readline/promises').Interface.prototype.question.call(this, query, options);
};

module.exports = require('internal/lazy')(
  {
    Interface,
    ...require('internal/readline/cursor'),
    /** @type {(input: object, output?: object, completer?: Function, terminal?: boolean) => Interface} */
    createInterface: (input, output, completer, terminal) =>
      new Interface(input, output, completer, terminal),
    /** @type {(stream: object) => void} */
    emitKeypressEvents: (stream) => require('internal/readline/keys')(stream),
  },
  { promises: () => require('readline/promises') },
);
