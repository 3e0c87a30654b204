// Acts on the flags, and starts the program.

const options = require('internal/options');

const host = binding('process');

function prepare() {
  for (const file of options.all('env-file')) require('process').loadEnvFile(file);
  for (const limit of options.all('stack-trace-limit')) Error.stackTraceLimit = Number(limit);
  if (options.has('expose-gc')) globalThis.gc = binding('engine').collectGarbage;
  if (options.has('enable-source-maps')) require('internal/modules/source_maps').setEnabled(true);
  if (options.has('require')) require('module')._preloadModules(options.all('require'));
}

function start() {
  const [kind, text] = host.entry;
  if (kind === 'file') return require('internal/modules/entry')(text);
  const isInteractive =
    options.has('interactive') || (kind === 'unspecified' && binding('io').isTerminal(0));
  if (kind === 'code' || !isInteractive) {
    const { evaluate } = require('internal/modules/evaluation');
    const evaluation =
      kind === 'code'
        ? evaluate(text, '[eval]')
        : evaluate(require('internal/modules/source').read(0), '[stdin]');
    if (!isInteractive) return evaluation;
  }
  require('internal/repl/session')();
}

async function importAndStart() {
  const { folderUrl, importFrom } = require('internal/modules/esm');
  for (const specifier of options.all('import')) await importFrom(specifier, folderUrl());
  await start();
}

/**
 * The promise is that of an ES module's evaluation.
 * @type {() => Promise<void> | undefined}
 */
module.exports = function main() {
  if (host.options.length > 0) prepare();
  if (!options.has('import')) return start();
  const evaluation = importAndStart();
  // The event loop reports its failure.
  evaluation.catch(() => {});
  return evaluation;
};
