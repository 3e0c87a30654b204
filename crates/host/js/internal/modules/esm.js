// ES modules. The engine asks these functions what an import means; a module's name is its URL.

const { builtinName, unknownBuiltin } = require('internal/modules/builtins');
const { pathOf, urlOf } = require('internal/file_url');
const options = require('internal/options');
const sources = require('internal/modules/source');

const fs = binding('fs');
const modules = binding('modules');

const RULES = [true, ['.js', '.json', '.node'], ['node_modules']];
const SCRIPT_EXTENSION = /(?:\.[cm]?[jt]s|\/\.?[^/.]*)$/;
const FOLDER_MODE = 0o040000;
const TYPE_BITS = 0o170000;

const cjs = () => require('internal/modules/cjs');
const coded = (...parts) => require('internal/errors').coded(...parts);
const parseUrl = (text, base) => binding('url').parse(text, base)?.[0];
const withoutSuffix = (url) => url.replace(/[?#].*/s, '');

/** Source that `require` has read already, and that a hook of its may have changed, by URL. */
const supplied = new Map();
/** What `require` has given for each module. */
const required = new Map();
let mainUrl;

/** @type {() => string} */
const folderUrl = () => urlOf(`${binding('process').cwd()}/`);

/** CommonJS modules and scripts are named by a path, or by nothing that locates them. */
function baseOf(referrer) {
  if (referrer[0] === '/') return urlOf(referrer);
  return referrer.startsWith('file:') || referrer.startsWith('data:') ? referrer : folderUrl();
}

const describe = (base) => (base.startsWith('file:') ? pathOf(withoutSuffix(base)) : base);

function notFound(what, name, base, url) {
  const message = `Cannot find ${what} '${name}' imported from ${describe(base)}`;
  return coded(Error, 'ERR_MODULE_NOT_FOUND', message, url && { url });
}

function findPackage(specifier, base) {
  const importer = describe(base.startsWith('file:') ? base : folderUrl());
  const folder = sources.folderOf(importer);
  const mapped =
    specifier[0] === '#' && require('internal/modules/mapped_package')(folder, specifier, true);
  if (mapped) return locate(mapped[0], urlOf(`${mapped[1]}/package.json`));
  const [, name, suffix] = /^((?:@[^/]*\/)?[^/]*)[^?#]*(.*)/s.exec(specifier);
  const [answer, particulars] = modules.resolve(folder, specifier, RULES);
  if (!particulars) return suffix ? parseUrl(urlOf(answer) + suffix) : urlOf(answer);
  if (answer !== 'MODULE_NOT_FOUND') {
    throw require('internal/modules/failure')(answer, particulars, importer);
  }
  const home = cjs()
    .Module._nodeModulePaths(folder)
    .find((path) => fs.access(`${path}/${name}`, 0) === undefined);
  if (!home) throw notFound('package', name, base);
  if (sources.scopeOf(`${home}/${name}`).hasExports) throw notFound('module', specifier, base);
  // The rest is a URL, whose escapes the resolver has not decoded.
  return parseUrl(`.${specifier.slice(name.length) || '/index.js'}`, urlOf(`${home}/${name}/`));
}

/** The URL that a specifier means, whether or not there is a file there. */
function locate(specifier, base) {
  if (builtinName(specifier)) return `node:${builtinName(specifier)}`;
  if (!/^(?:\.{0,2}\/|\.{1,2}$)/.test(specifier)) {
    return (specifier.includes(':') && parseUrl(specifier)) || findPackage(specifier, base);
  }
  const url = parseUrl(specifier, base);
  if (url) return url;
  const message = `Failed to resolve module specifier "${specifier}" from "${base}"`;
  throw coded(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
}

/** @type {(specifier: string, referrer: string) => string} */
function resolve(specifier, referrer) {
  if (supplied.has(specifier) || required.has(specifier)) return specifier;
  const base = baseOf(referrer);
  const url = locate(specifier, base);
  if (!url.startsWith('file:')) return url;
  const plain = withoutSuffix(url);
  const path = pathOf(plain);
  const status = fs.stat(path, true);
  if (typeof status === 'number') throw notFound('module', path, base, url);
  if ((status[1] & TYPE_BITS) === FOLDER_MODE) {
    const message =
      `Directory import '${path}' is not supported resolving ES modules ` +
      `imported from ${describe(base)}`;
    throw coded(Error, 'ERR_UNSUPPORTED_DIR_IMPORT', message, { url });
  }
  return options.has('preserve-symlinks')
    ? url
    : urlOf(fs.realpath(path)) + url.slice(plain.length);
}

/** The export names of a module that is made from a value, and a function that gives the values. */
function fromValue(names, produce) {
  const evaluate = () => {
    const value = produce();
    const values = { __proto__: null, default: value, 'module.exports': value };
    for (const name of names) {
      if (name in values || value == null || !Object.hasOwn(value, name)) continue;
      try {
        values[name] = value[name];
      } catch {
        // A getter that throws leaves its export undefined, as in Node.
      }
    }
    return values;
  };
  return [['default', ...names], evaluate];
}

function commonJsNames(filename, seen = new Set()) {
  if (seen.has(filename) || !SCRIPT_EXTENSION.test(filename)) return [];
  seen.add(filename);
  const [names, reexports] = modules.findExports(sources.readScript(filename));
  const { Module, moduleAt } = cjs();
  for (const request of reexports) {
    let other;
    try {
      other = Module._resolveFilename(request, moduleAt(filename));
    } catch {
      continue;
    }
    if (other[0] === '/') commonJsNames(other, seen).forEach((name) => names.push(name));
  }
  return names;
}

function checkType(url, isJson, type) {
  if (type === undefined && isJson) {
    const message = `Module "${url}" needs an import attribute of "type: json"`;
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', message);
  }
  if (type !== undefined && type !== 'json') {
    const message = `Import attribute "type" with value "${type}" is not supported`;
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
  }
  if (type === 'json' && !isJson) {
    const message = `Module "${url}" is not of type "json"`;
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', message);
  }
}

function loadData(url, type) {
  const [, mediaType, parameters, body] = /^data:([^;,]*)([^,]*),([^#]*)/s.exec(url) ?? [];
  const isJson = mediaType === 'application/json';
  if (!isJson && !/^(?:text|application)\/javascript$/i.test(mediaType)) {
    const message = `Unknown module format: ${mediaType} for URL ${url}`;
    throw coded(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
  }
  checkType(url, isJson, type);
  const text = require('querystring').unescape(body);
  return parameters.endsWith(';base64') ? `${require('buffer').Buffer.from(text, 'base64')}` : text;
}

function loadFile(url, type) {
  const filename = pathOf(withoutSuffix(url));
  const run = () => cjs().Module._load(filename, undefined, false);
  checkType(url, filename.endsWith('.json'), type);
  if (type === 'json') return fromValue([], run);
  const isForced = url === mainUrl;
  if (!isForced && !SCRIPT_EXTENSION.test(filename)) {
    const extension = filename.slice(filename.lastIndexOf('.'));
    const message = `Unknown file extension "${extension}" for ${filename}`;
    throw coded(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', message);
  }
  if (isForced || sources.isModule(filename)) return sources.readScript(filename);
  return fromValue([...commonJsNames(filename), 'module.exports'], run);
}

/** @type {(url: string, type?: string) => string | [string[], () => object]} */
function load(url, type) {
  if (supplied.has(url)) return supplied.get(url);
  if (url.startsWith('file:')) return loadFile(url, type);
  if (url.startsWith('data:')) return loadData(url, type);
  if (!url.startsWith('node:')) {
    const message =
      'Only URLs with a scheme in: file, data, and node are supported by the ' +
      `default ESM loader. Received protocol '${url.slice(0, url.indexOf(':') + 1)}'`;
    throw coded(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
  }
  if (!builtinName(url)) throw unknownBuiltin(url);
  checkType(url, false, type);
  const builtin = require(builtinName(url));
  return fromValue(Object.keys(builtin), () => builtin);
}

/** @type {(meta: object, url: string) => void} */
function initializeMeta(meta, url) {
  if (url.startsWith('file:')) {
    const filename = describe(url);
    Object.assign(meta, { dirname: sources.folderOf(filename), filename });
  }
  meta.main = url === mainUrl;
  meta.resolve = (specifier) => {
    try {
      return resolve(`${specifier}`, url);
    } catch (error) {
      if (error?.url) return error.url;
      throw error;
    }
  };
  meta.url = url;
}

/** @type {(filename: string, onlyChecks: boolean, source?: string) => Promise<void> | undefined} */
function runMain(filename, onlyChecks, source) {
  mainUrl = urlOf(filename);
  if (onlyChecks)
    return binding('scripts').checkModule(source ?? sources.readScript(filename), mainUrl);
  const [, , evaluate] = modules.link(mainUrl, source);
  return evaluate();
}

/** @type {(specifier: string, referrer: string) => Promise<object>} */
async function importFrom(specifier, referrer) {
  const [namespace, , evaluate] = modules.link(resolve(specifier, referrer));
  await evaluate();
  return namespace;
}

function runNow(url, source, describeRequest) {
  const [namespace, isAsync, evaluate] = modules.link(url, source);
  if (isAsync) {
    const message =
      'require() cannot be used on an ESM graph with top-level await. ' +
      `Use import() instead.${describeRequest()}`;
    throw coded(Error, 'ERR_REQUIRE_ASYNC_MODULE', message);
  }
  let evaluation;
  try {
    evaluation = evaluate();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const message = `Cannot require() an ES Module in a cycle.${describeRequest()}`;
    throw coded(Error, 'ERR_REQUIRE_CYCLE_MODULE', message);
  }
  const [status, reason] = binding('engine').promiseState(evaluation);
  if (status === 'rejected') throw reason;
  return namespace;
}

/** @type {(filename: string, source: string, parent?: string) => unknown} */
function requireModule(filename, source, parent) {
  const url = urlOf(filename);
  if (required.has(url)) return required.get(url);
  const describeRequest = () => `\n  From ${parent}\n  Requiring ${filename}`;
  supplied.set(url, source);
  let result = runNow(url, undefined, describeRequest);
  if ('module.exports' in result) {
    result = result['module.exports'];
  } else if ('default' in result && !('__esModule' in result)) {
    // Code that was compiled from ES modules looks for this mark before it takes `default`.
    const from = `from ${JSON.stringify(url)};`;
    const facade = `export * ${from} export { default } ${from} export const __esModule = true;`;
    result = runNow(`${url}#required`, facade, describeRequest);
  }
  supplied.delete(url);
  required.set(url, result);
  return result;
}

module.exports = { folderUrl, importFrom, initializeMeta, load, requireModule, resolve, runMain };
