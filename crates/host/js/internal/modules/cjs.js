// CommonJS. Test runners and compilers replace the functions whose names start with an underscore,
// so each step goes through them.

const { builtinName, unknownBuiltin } = require('internal/modules/builtins');
const sources = require('internal/modules/source');

const modules = binding('modules');
const { attempt } = binding('scripts');
const { folderOf } = sources;

const IN_NODE_MODULES = ['node_modules'];
const parents = new WeakMap();
/** Files by the folder and the request that led to them, while they are in `Module._cache`. */
const found = new Map();
const esm = () => require('internal/modules/esm');

/**
 * @constructor
 * @param {string} [id]
 * @param {Module | null} [parent]
 */
function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = id.includes('/') ? folderOf(id) : '.';
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  parents.set(this, parent);
  parent?.children?.push(this);
}

Object.defineProperty(Module.prototype, 'parent', {
  get() {
    return parents.get(this);
  },
  set(parent) {
    parents.set(this, parent);
  },
  configurable: true,
});

/** What `require.main` is, and who is told of each source before it runs. */
const state = { main: undefined, onCompile: undefined };

const isRelative = (request) =>
  request === '.' || request === '..' || request.startsWith('./') || request.startsWith('../');

function search(folder, request, packageFolders = IN_NODE_MODULES) {
  const rules = [false, Object.keys(Module._extensions), packageFolders];
  const answer = modules.resolve(folder, request, rules);
  if (!answer[1]) return answer[0];
  if (answer[0] === 'MODULE_NOT_FOUND') return false;
  throw require('internal/modules/failure')(answer[0], answer[1]);
}

function notFound(request, parent) {
  const requireStack = [];
  for (let each = parent; each; each = parents.get(each))
    requireStack.push(each.filename || each.id);
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  const error = new Error(`Cannot find module '${request}'${trail}`);
  return Object.assign(error, { code: 'MODULE_NOT_FOUND', requireStack });
}

function checkRequest(request, name) {
  if (typeof request !== 'string') require('internal/validate').string(request, name);
  if (request === '') {
    throw require('internal/errors').invalidValue(name, request, 'must be a non-empty string');
  }
}

function absolute(folder) {
  if (folder === '.') return binding('process').cwd();
  return folder[0] === '/' ? folder : require('path').resolve(folder);
}

const isInChain = (path, folder) =>
  path.endsWith('/node_modules') && `${folder}/`.startsWith(path.slice(0, -'node_modules'.length));

Object.assign(Module, {
  _cache: Object.create(null),
  _pathCache: Object.create(null),
  _extensions: Object.create(null),
  globalPaths: (binding('process').variable('NODE_PATH') ?? '').split(':').filter(Boolean),

  /** @type {(from: string) => string[]} */
  _nodeModulePaths(from) {
    const paths = [];
    for (let folder = absolute(from); folder !== '/'; folder = folderOf(folder)) {
      if (!folder.endsWith('/node_modules') && !folder.endsWith('/'))
        paths.push(`${folder}/node_modules`);
    }
    paths.push('/node_modules');
    return paths;
  },

  /** @type {(request: string, parent?: Module) => string[] | null} */
  _resolveLookupPaths(request, parent) {
    if (builtinName(request)) return null;
    if (isRelative(request)) return [parent?.filename ? folderOf(parent.filename) : '.'];
    return [...(parent?.paths ?? []), ...Module.globalPaths];
  },

  /** @type {(request: string, paths?: string[]) => string | false} */
  _findPath(request, paths) {
    if (request[0] === '/') return search('/', request);
    for (const folder of (paths ?? []).map(absolute)) {
      const filename = search(folder, request, [folder]);
      if (filename) return filename;
    }
    return false;
  },

  /** @type {(request: string, parent?: Module, isMain?: boolean, options?: object) => string} */
  _resolveFilename(request, parent, _, options) {
    if (builtinName(request)) return request;
    if (options?.paths !== undefined && !Array.isArray(options.paths)) {
      throw require('internal/errors').invalidValue('options.paths', options.paths);
    }
    const own = parent?.filename ? folderOf(parent.filename) : '.';
    const folders = (options?.paths ?? [own]).map(absolute);
    const mapped =
      request[0] === '#' &&
      require('internal/modules/mapped_package')(absolute(own), request, false);
    if (mapped) return Module._resolveFilename(mapped[0], parent, false, { paths: [mapped[1]] });
    let filename = false;
    for (const folder of folders) filename ||= search(folder, request);
    if (!filename && !isRelative(request) && request[0] !== '/') {
      const added = options?.paths ? [] : (parent?.paths ?? []);
      const unsearched = added.filter((path) => !isInChain(path, folders[0]));
      filename = Module._findPath(request, [...unsearched, ...Module.globalPaths]);
    }
    if (!filename) throw notFound(request, parent);
    return filename;
  },

  /** @type {(request: string, parent?: Module | null, isMain?: boolean) => unknown} */
  _load(request, parent, isMain) {
    if (request.startsWith('node:')) {
      if (!builtinName(request)) throw unknownBuiltin(request);
      return require(builtinName(request));
    }
    const key = `${parent?.path}\0${request}`;
    let filename = found.get(key);
    if (filename === undefined || !Module._cache[filename]) {
      filename = Module._resolveFilename(request, parent, isMain);
    }
    let child = Module._cache[filename];
    if (child) {
      if (parent?.children && !parent.children.includes(child)) parent.children.push(child);
    } else if (builtinName(filename)) {
      return require(builtinName(filename));
    } else {
      child = load(filename, parent, isMain);
    }
    if (parent?.path) found.set(key, filename);
    return child.exports;
  },
});

function load(filename, parent, isMain) {
  const child = new Module(filename, parent);
  if (isMain) {
    child.id = '.';
    state.main = child;
  }
  Module._cache[filename] = child;
  attempt(child.load.bind(child, filename), () => {
    delete Module._cache[filename];
    const index = parent?.children?.indexOf(child) ?? -1;
    if (index >= 0) parent.children.splice(index, 1);
  });
  return child;
}

/** The handler of the longest extension that has one. */
function handlerFor(filename) {
  let dot = filename.indexOf('.', filename.lastIndexOf('/') + 2);
  while (dot >= 0 && !Module._extensions[filename.slice(dot)]) dot = filename.indexOf('.', dot + 1);
  return Module._extensions[dot < 0 ? '.js' : filename.slice(dot)];
}

/** @type {(owner: Module) => Function} */
function requireFor(owner) {
  const require = (request) => owner.require(request);
  require.resolve = (request, options) => {
    checkRequest(request, 'request');
    return Module._resolveFilename(request, owner, false, options);
  };
  require.resolve.paths = (request) => Module._resolveLookupPaths(request, owner);
  require.main = state.main;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

function compileAndRun(owner, source, filename, format) {
  state.onCompile?.(filename, source);
  let body;
  if (format !== 'module') {
    try {
      body = sources.compile(source, filename);
    } catch (error) {
      const mayBeModule = format === undefined && sources.looksLikeModule(error, source);
      // Compiled again so that the error is thrown from its place in the source.
      if (!mayBeModule) sources.compile(source, filename);
    }
  }
  if (body)
    return body.call(
      owner.exports,
      owner.exports,
      requireFor(owner),
      owner,
      filename,
      folderOf(filename),
    );
  owner.exports = esm().requireModule(filename, source, parents.get(owner)?.filename);
}

Object.assign(Module.prototype, {
  /** @type {(filename: string) => void} */
  load(filename) {
    this.filename = filename;
    this.paths = Module._nodeModulePaths(folderOf(filename));
    handlerFor(filename)(this, filename);
    this.loaded = true;
  },

  /** @type {(request: string) => unknown} */
  require(request) {
    checkRequest(request, 'id');
    return Module._load(request, this, false);
  },

  /** @type {(source: string, filename: string, format?: string) => unknown} */
  _compile(source, filename, format) {
    // Types go only now, because a compiler that has replaced this method wants to see them.
    if (format?.endsWith('typescript')) {
      const code = require('internal/modules/typescript').stripFile(source, filename);
      return compileAndRun(
        this,
        code,
        filename,
        format.slice(0, -'-typescript'.length) || undefined,
      );
    }
    return compileAndRun(this, source, filename, format);
  },
});

Object.assign(Module._extensions, {
  '.js'(child, filename) {
    const format = sources.declaredFormat(filename);
    if (!sources.isTypeScript(filename))
      child._compile(sources.readScript(filename), filename, format);
    else
      child._compile(
        sources.read(filename),
        filename,
        format ? `${format}-typescript` : 'typescript',
      );
  },
  '.json'(child, filename) {
    const text = sources.read(filename);
    try {
      child.exports = JSON.parse(text);
    } catch (error) {
      error.message = `${filename}: ${error.message}`;
      throw error;
    }
  },
  '.node'(_, filename) {
    const message = `Upshift does not support native add-ons, such as ${filename}`;
    throw require('internal/errors').coded(Error, 'ERR_DLOPEN_FAILED', message);
  },
});

/**
 * A module that stands for a place, and has no source.
 * @type {(filename: string, id?: string) => Module}
 */
function moduleAt(filename, id = filename) {
  const paths = Module._nodeModulePaths(folderOf(filename));
  return Object.assign(new Module(id), { filename, paths });
}

// Programs see the rest of `Module` through `module.constructor` too, and may ask for it there.
require('internal/lazy')(
  Module,
  Object.fromEntries(
    ['builtinModules', 'createRequire', 'isBuiltin', 'wrap', 'wrapper'].map((name) => [
      name,
      () => require('module')[name],
    ]),
  ),
);

module.exports = { Module, moduleAt, requireFor, state };
