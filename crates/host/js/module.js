const { NAMES, builtinName } = require('internal/modules/builtins');
const { Module, moduleAt, requireFor } = require('internal/modules/cjs');
const { unsupportedFunctions } = require('internal/unsupported');

const sourceMaps = () => require('internal/modules/source_maps');
const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

function pathFrom(location, name) {
  if (typeof location === 'string' && location[0] === '/') return location;
  try {
    return require('url').fileURLToPath(location);
  } catch {
    const reason = 'must be a file URL object, file URL string, or absolute path string';
    throw require('internal/errors').invalidValue(name, location, reason);
  }
}

module.exports = Object.assign(
  Module,
  unsupportedFunctions('module', 'register registerHooks'),
  {
    Module,
    builtinModules: Object.freeze([...NAMES]),
    constants: { compileCacheStatus },
    wrapper: ['(function (exports, require, module, __filename, __dirname) { ', '\n});'],

    /** @type {(source: string) => string} */
    wrap: (source) => Module.wrapper[0] + source + Module.wrapper[1],

    /** @type {(name: string) => boolean} */
    isBuiltin: (name) => typeof name === 'string' && builtinName(name) !== undefined,

    /** @type {(location: string | URL) => Function} */
    createRequire(location) {
      const path = pathFrom(location, 'filename');
      return requireFor(moduleAt(path.endsWith('/') ? `${path}noop.js` : path));
    },

    /** @type {(specifier: string | URL, base?: string | URL) => string | undefined} */
    findPackageJSON(specifier, base) {
      const { folderOf, scopeOf } = require('internal/modules/source');
      const text = `${specifier}`;
      const from = base === undefined ? '/' : pathFrom(base, 'base');
      if (/^(?:\.|\/|file:)/.test(text)) {
        const url = binding('url').parse(text, require('internal/file_url').urlOf(from))[0];
        return scopeOf(folderOf(pathFrom(url))).path;
      }
      const [name] = /^(?:@[^/]*\/)?[^/]*/.exec(text);
      return Module._nodeModulePaths(folderOf(from))
        .map((folder) => `${folder}/${name}/package.json`)
        .find(require('fs').existsSync);
    },

    /** @type {(path?: string) => void} */
    runMain: (path = require('process').argv[1]) => void Module._load(path, null, true),

    /** @type {(requests?: string[]) => void} */
    _preloadModules(requests) {
      for (const request of requests ?? []) require('internal/modules/evaluation').require(request);
    },

    _initPaths() {
      Module.globalPaths = (require('process').env.NODE_PATH ?? '').split(':').filter(Boolean);
    },

    /** @type {(source: string, options?: { mode?: string, sourceUrl?: string }) => string} */
    stripTypeScriptTypes(source, { mode = 'strip', sourceUrl = '' } = {}) {
      if (mode !== 'strip') throw require('internal/errors').invalidValue('options.mode', mode);
      require('internal/validate').string(source, 'code');
      const code = require('internal/modules/typescript').strip(source, sourceUrl);
      return sourceUrl ? `${code}\n\n//# sourceURL=${sourceUrl}` : code;
    },

    /** @type {(path: string) => object | undefined} */
    findSourceMap: (path) => sourceMaps().find(path),
    getSourceMapsSupport: () => ({ enabled: sourceMaps().isEnabled() }),
    /** @type {(isEnabled: boolean) => void} */
    setSourceMapsSupport: (isEnabled) => sourceMaps().setEnabled(isEnabled),

    // Programs ask for the cache and go on without it.
    enableCompileCache: () => ({
      status: compileCacheStatus.FAILED,
      message: 'Upshift has no compile cache',
    }),
    getCompileCacheDir: () => undefined,
    flushCompileCache() {},
  },
  unsupportedFunctions('module', 'syncBuiltinESMExports'),
);

require('internal/lazy')(Module, { SourceMap: () => require('internal/modules/source_map') });
