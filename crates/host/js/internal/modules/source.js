// Reads the source of a module, and tells whether it is CommonJS or an ES module.

const options = require('internal/options');

const fs = binding('fs');
const scripts = binding('scripts');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const STRICT = "'use strict';";
const ONLY_IN_MODULES = [
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
];

/** The nearest `package.json` of each folder, as its path and what it declares. */
const scopes = new Map();
/** Files that were compiled to find out their kind, with the source and the function. */
const compiled = new Map();

const withoutMark = (text) => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
const extensionOf = (filename) => filename.slice(filename.lastIndexOf('.') + 1);

/** @type {(filename: string) => string} */
const folderOf = (filename) => filename.slice(0, filename.lastIndexOf('/')) || '/';

/** @type {(filename: string) => boolean} */
const isTypeScript = (filename) => ['ts', 'mts', 'cts'].includes(extensionOf(filename));

/**
 * Whether the engine runs it, and no other entry of `require.extensions`.
 * @type {(filename: string) => boolean}
 */
const isScript = (filename) => !['json', 'node'].includes(extensionOf(filename));

/** @type {(file: string | number) => string} */
function read(file) {
  const text = fs.readText(file);
  if (typeof text !== 'string') throw require('internal/errors').fileError(text, 'open', file);
  return withoutMark(text);
}

/** @type {(filename: string) => string} */
function readScript(filename) {
  const source = compiled.get(filename)?.source;
  if (source !== undefined) return source;
  if (!isTypeScript(filename)) return read(filename);
  return require('internal/modules/typescript').stripFile(read(filename), filename);
}

/** @type {(folder: string) => { path?: string, type?: string, hasExports?: boolean }} */
function scopeOf(folder) {
  if (!scopes.has(folder)) scopes.set(folder, findScope(folder));
  return scopes.get(folder);
}

function findScope(folder) {
  if (folder.endsWith('/node_modules')) return {};
  const path = `${folder === '/' ? '' : folder}/package.json`;
  const text = fs.readText(path);
  if (typeof text !== 'string') return folder === '/' ? {} : scopeOf(folderOf(folder));
  try {
    const declared = JSON.parse(withoutMark(text));
    return { path, type: declared?.type, hasExports: Boolean(declared?.exports) };
  } catch (error) {
    const message = `Invalid package config ${path}. ${error.message}`;
    throw require('internal/errors').coded(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
  }
}

/**
 * What its extension or its package says that a file is.
 * @type {(filename: string) => 'module' | 'commonjs' | undefined}
 */
function declaredFormat(filename) {
  const extension = extensionOf(filename);
  if (extension === 'mjs' || extension === 'mts') return 'module';
  if (extension === 'cjs' || extension === 'cts') return 'commonjs';
  if (extension !== 'js' && extension !== 'ts' && !extension.includes('/')) return undefined;
  const { type } = scopeOf(folderOf(filename));
  return type === 'module' || type === 'commonjs' ? type : undefined;
}

/**
 * Makes the function that a CommonJS module is the body of.
 * @type {(source: string, filename: string) => Function}
 */
function compile(source, filename) {
  const earlier = compiled.get(filename);
  compiled.delete(filename);
  if (earlier?.source === source) return earlier.body;
  if (!options.has('use-strict')) return scripts.compileFunction(source, filename, PARAMETERS);
  const text = STRICT + (source.startsWith('#!') ? `//${source.slice(2)}` : source);
  return scripts.compileFunction(text, filename, PARAMETERS, [0, -STRICT.length]);
}

/**
 * Whether source that is not a valid script was meant as an ES module.
 * @type {(error: Error, source: string) => boolean}
 */
function looksLikeModule(error, source) {
  if (!(error instanceof SyntaxError)) return false;
  if (ONLY_IN_MODULES.includes(error.message)) return true;
  try {
    scripts.checkModule(source, '');
    return true;
  } catch {
    return false;
  }
}

/**
 * A file that declares nothing is CommonJS unless its syntax rules that out.
 * @type {(filename: string, source?: string) => boolean}
 */
function isModule(filename, source) {
  const format = declaredFormat(filename);
  if (format) return format === 'module';
  const text = source ?? readScript(filename);
  try {
    compiled.set(filename, { source: text, body: compile(text, filename) });
    return false;
  } catch (error) {
    return looksLikeModule(error, text);
  }
}

module.exports = {
  compile,
  declaredFormat,
  folderOf,
  isModule,
  isScript,
  isTypeScript,
  looksLikeModule,
  read,
  readScript,
  scopeOf,
};
