const vm = require('vm');

function attempt(run) {
  try {
    console.log(run());
  } catch (error) {
    console.log(error.name, error.code, error.message, error instanceof Error);
  }
}

const sandbox = vm.createContext({ count: 1, log: console.log, peek: () => sandbox.declared });
attempt(() => vm.runInContext('var declared = 2; implicit = peek(); let lexical = 4; function bump() { return ++count; } bump()', sandbox));
sandbox.later = 5;
console.log(sandbox.bump(), Object.keys(sandbox).sort(), vm.isContext(sandbox), vm.isContext({}), typeof implicit);
attempt(() => vm.runInContext('[count, lexical, later, this.later, typeof process, typeof require, globalThis === this].join()', sandbox));
attempt(() => vm.runInContext('Object.keys(globalThis).sort().join()', sandbox));
attempt(() => vm.runInContext('[delete this.implicit, typeof implicit, globalThis.hasOwnProperty("count")].join()', sandbox));
attempt(() => vm.runInContext('Object.defineProperty(this, "defined", { value: 6, enumerable: true }); 0', sandbox) + sandbox.defined);
attempt(() => vm.runInContext('"use strict"; count = 10; missing = 1', sandbox));
attempt(() => [sandbox.count, vm.runInNewContext('[]') instanceof Array, Array.isArray(vm.runInNewContext('[]')), vm.runInNewContext('Math', { Math: 1 })]);
attempt(() => vm.runInNewContext('({ a: [1], e: new Map([[1, 2]]) })'));
attempt(() => vm.runInThisContext('for (;;);', { timeout: 20 }));
attempt(() => vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } }));
attempt(() => new vm.Script('let x = ;'));
attempt(() => vm.runInThisContext('new Error().stack', { filename: 'named.js', lineOffset: 9 }).split('\n')[1]);
attempt(() => vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 2 }] })(1));
const script = new vm.Script('n *= 2');
console.log([{ n: 1 }, { n: 5 }].map((each) => script.runInNewContext(each) && each));
