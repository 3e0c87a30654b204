// Runs what is typed at the REPL. Input with `await` becomes the body of an async function, and its
// variables are reached through accessors on the global object.

const { checkModule, compileFunction, compileScript } = binding('scripts');

/** The names that input seems to have declared, since nothing lists a script's `let` and `const`. */
const declared = new Set();
let count = 0;

function failureOf(compile) {
  try {
    compile();
    return undefined;
  } catch (error) {
    return error;
  }
}

const scriptFailure = (source) => failureOf(() => compileScript(source, ''));
const moduleFailure = (source) => failureOf(() => checkModule(source, ''));

/** A module can export a name only if its top level declares that. */
function namesIn(source) {
  const words = new Set(source.match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
  return [...words].filter((word) => !moduleFailure(`${source}\n;export { ${word} }`));
}

/** Whether more lines could mend it. */
function isIncomplete(source, { message }, failureIn) {
  if (/end of input|Unterminated template/.test(message)) return true;
  const closers = {
    'missing )': '\n)',
    'Missing }': '\n}',
    'Invalid or unexpected': source.endsWith('\\') ? '\n' : '*/',
  };
  const [, closer] = Object.entries(closers).find(([start]) => message.startsWith(start)) ?? [];
  if (closer === '\n)' && source.split('(').length > source.split(')').length) return true;
  return (
    closer === '\n' || (closer !== undefined && failureIn(source + closer)?.message !== message)
  );
}

/** Makes the last statement return its value in an array, if it is an expression. */
function returningLast(source) {
  const text = source.replace(/[\s;]+$/, '');
  for (const { index } of text.matchAll(/^|(?<=[;\n}])/g)) {
    const [before, last] = [text.slice(0, index), text.slice(index)];
    const isDeclaration = /^\s*(?:async\s+)?(?:function|class)\b/.test(last);
    if (!isDeclaration && !moduleFailure(before) && !moduleFailure(`(${last}\n)`))
      return `${before};return [(${last}\n)]`;
  }
  return source;
}

async function runAwaiting(source, name) {
  const names = namesIn(source);
  // This fails, as it should, for a name that an earlier `let` or `const` has taken.
  for (const each of names) compileScript(`(0, eval)('var ${each}')`, name).call(globalThis);
  const accessors = names.map(
    (each) => `['${each}', () => ${each}, ($${each}) => { ${each} = $${each}; }]`,
  );
  const start = `return (async () => { arguments[0].push(${accessors}); arguments[1]();`;
  const variables = [];
  const expose = () =>
    variables.forEach(([key, get, set]) => Reflect.defineProperty(globalThis, key, { get, set }));
  const body = compileFunction(
    `${start}${returningLast(source)}\n})()`,
    name,
    [],
    [0, -start.length],
  );
  const result = await body.call(globalThis, variables, expose);
  // An earlier `var` can't become an accessor.
  for (const [key, get] of variables)
    if (!Object.getOwnPropertyDescriptor(globalThis, key)?.get) globalThis[key] = get();
  return result ?? [undefined];
}

/**
 * Gives the value in an array, so that a promise is shown and not awaited; or a promise of that; or
 * undefined if the input is incomplete.
 * @type {(input: string) => [unknown] | Promise<[unknown]> | undefined}
 */
function evaluate(input) {
  const isObject = /^\s*\{/.test(input) && !/;\s*$/.test(input) && !scriptFailure(`(${input}\n)`);
  const source = isObject ? `(${input}\n)` : input;
  const mayAwait = /\bawait\b/.test(source);
  if (mayAwait && !moduleFailure(source)) return runAwaiting(source, `REPL${++count}`);
  const failure = scriptFailure(source);
  if (!failure) {
    for (const [, name] of source.matchAll(/\b(?:let|const|class)\s+([\w$]+)/g)) declared.add(name);
    return [compileScript(source, `REPL${++count}`).call(globalThis)];
  }
  const failureIn = mayAwait ? moduleFailure : scriptFailure;
  const mayBeObject =
    /^\s*\{/.test(source) && /end of input/.test(scriptFailure(`(${source}`)?.message);
  if (mayBeObject || isIncomplete(source, failureIn(source), failureIn)) return undefined;
  throw failureIn(source);
}

module.exports = { declared, evaluate };
