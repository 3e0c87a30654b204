// A context is a realm whose global object inherits from a proxy for the program's object. The engine
// declares that realm's `var`s and functions on the object itself.

const { coded, invalidType, unsupported } = require('internal/errors');
const validate = require('internal/validate');

const scripts = binding('scripts');

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

/** For each context, its global object and the compilers of its realm. */
const realms = new WeakMap();
const MAIN = { global: globalThis, compilers: scripts };

const optionsOf = (options = {}) =>
  typeof options === 'string' ? { filename: options } : validate.object(options, 'options');
const offsetsOf = ({ lineOffset = 0, columnOffset = 0 }) => [lineOffset, columnOffset];

/** Gives what scripts see as `globalThis`: a view that joins the sandbox to the realm's builtins. */
function link(global, sandbox) {
  const inherited = Object.getPrototypeOf(global);
  const ownerOf = (key) =>
    Object.hasOwn(sandbox, key) || !Object.hasOwn(global, key) ? sandbox : global;
  const isInherited = (key) =>
    !Object.hasOwn(sandbox, key) && !Object.hasOwn(global, key) && key in inherited;
  // A proxy may call a property permanent only if its target has it so.
  const target = Object.create(null);
  const describe = (key) => {
    const descriptor = Object.getOwnPropertyDescriptor(ownerOf(key), key);
    if (descriptor?.configurable === false) Object.defineProperty(target, key, descriptor);
    return descriptor;
  };
  const view = new Proxy(target, {
    has: (_, key) => key in sandbox || Object.hasOwn(global, key) || key in inherited,
    get(_, key) {
      if (isInherited(key)) return Reflect.get(inherited, key, view);
      const value = ownerOf(key)[key];
      return value === sandbox ? view : value;
    },
    set: (_, key, value) => Reflect.set(ownerOf(key), key, value),
    defineProperty: (_, key, descriptor) =>
      Reflect.defineProperty(ownerOf(key), key, descriptor) && Boolean(describe(key)),
    deleteProperty: (_, key) => Reflect.deleteProperty(ownerOf(key), key),
    ownKeys: () => [...new Set([...Reflect.ownKeys(sandbox), ...Reflect.ownKeys(global)])],
    getOwnPropertyDescriptor: (_, key) => describe(key),
    getPrototypeOf: () => inherited,
    preventExtensions: () => false,
  });
  Object.setPrototypeOf(global, view);
  return (global.globalThis = view);
}

/** A context has a console of its own, which prints nothing. */
function addSilentConsole(global) {
  const console = Object.fromEntries(
    Object.keys(require('console')).map((name) => [name, () => {}]),
  );
  Object.defineProperty(global, 'console', { value: console, writable: true, configurable: true });
}

function realmOf(context) {
  const realm = realms.get(validate.object(context, 'object'));
  if (!realm) throw invalidType('contextifiedObject', 'an vm.Context', context);
  // What the object has, even since the last run, takes the place of a builtin with that name.
  if (context !== realm.global)
    Reflect.ownKeys(context).forEach((key) => Reflect.deleteProperty(realm.global, key));
  return realm;
}

/** @type {(sandbox?: object | symbol, options?: object) => object} */
function createContext(sandbox = {}, options = {}) {
  if (realms.has(sandbox)) return sandbox;
  const holder = sandbox === constants.DONT_CONTEXTIFY ? undefined : sandbox;
  if (holder !== undefined && Object(holder) !== holder) validate.object(holder, 'object');
  if (options.microtaskMode !== undefined)
    throw unsupported("the option microtaskMode of 'node:vm'");
  const [global, compilers] = scripts.createRealm(holder, options.codeGeneration?.strings ?? true);
  addSilentConsole(global);
  if (holder) compilers.setGlobalThis(link(global, holder));
  realms.set(holder ?? global, { global, compilers });
  return holder ?? global;
}

class Script {
  #source;
  #options;
  #compiled = new WeakMap();

  /** @type {(source: string, options?: string | object) => Script} */
  constructor(source, options) {
    this.#source = `${source}`;
    this.#options = optionsOf(options);
    this.sourceMapURL = /\/\/[#@] sourceMappingURL=(\S+)\s*$/.exec(
      this.#source.slice(this.#source.lastIndexOf('sourceMappingURL=') - 4),
    )?.[1];
    if (this.#options.cachedData) this.cachedDataRejected = true;
    this.#functionIn(MAIN);
  }

  #functionIn(realm) {
    const { filename = 'evalmachine.<anonymous>' } = this.#options;
    if (!this.#compiled.has(realm)) {
      this.#compiled.set(
        realm,
        realm.compilers.compileScript(this.#source, filename, offsetsOf(this.#options)),
      );
    }
    return this.#compiled.get(realm);
  }

  #run(realm, options) {
    const { timeout } = optionsOf(options);
    const run = this.#functionIn(realm).bind(realm.global);
    if (timeout === undefined) return run();
    const results = scripts.runWithin(
      validate.integer(timeout, 'options.timeout', 1, 2 ** 32 - 1),
      run,
    );
    if (results) return results[0];
    throw coded(
      Error,
      'ERR_SCRIPT_EXECUTION_TIMEOUT',
      `Script execution timed out after ${timeout}ms`,
    );
  }

  /** @type {(options?: object) => unknown} */
  runInThisContext(options) {
    return this.#run(MAIN, options);
  }

  /** @type {(context: object, options?: object) => unknown} */
  runInContext(context, options) {
    return this.#run(realmOf(context), options);
  }

  /** @type {(sandbox?: object, options?: object) => unknown} */
  runInNewContext(sandbox, options) {
    const { contextCodeGeneration: codeGeneration, microtaskMode } = optionsOf(options);
    return this.runInContext(createContext(sandbox, { codeGeneration, microtaskMode }), options);
  }

  /** Upshift has no cache of code, and rejects whatever it is given as one. */
  createCachedData() {
    return require('buffer').Buffer.alloc(0);
  }
}

/** @type {(source: string, parameters?: string[], options?: object) => Function} */
function compileFunction(source, parameters = [], options = {}) {
  const { filename = '', parsingContext, contextExtensions = [] } = options;
  const { compilers } = parsingContext ? realmOf(parsingContext) : MAIN;
  const compiled = compilers.compileFunction(
    validate.string(source, 'code'),
    filename,
    parameters,
    offsetsOf(options),
  );
  if (contextExtensions.length === 0) return compiled;
  // The source is a whole function body, as compiling it has just shown, so it can't escape this one.
  const scopes = contextExtensions.map((_, index) => `with (this[${index}]) `).join('');
  const wrapped = `${scopes}return function (${parameters}) {\n${source}\n}`;
  const [lines, columns] = offsetsOf(options);
  return compilers
    .compileFunction(wrapped, filename, [], [lines - 1, columns])
    .call(contextExtensions);
}

module.exports = {
  Script,
  compileFunction,
  constants,
  createContext,
  /** @type {(source: string, options?: string | object) => Script} */
  createScript: (source, options) => new Script(source, options),
  /** @type {(object: object) => boolean} */
  isContext: (object) => realms.has(validate.object(object, 'object')),
  /** @type {(source: string, context: object, options?: string | object) => unknown} */
  runInContext: (source, context, options) =>
    new Script(source, options).runInContext(context, options),
  /** @type {(source: string, sandbox?: object, options?: string | object) => unknown} */
  runInNewContext: (source, sandbox, options) =>
    new Script(source, options).runInNewContext(sandbox, options),
  /** @type {(source: string, options?: string | object) => unknown} */
  runInThisContext: (source, options) => new Script(source, options).runInThisContext(options),
};
