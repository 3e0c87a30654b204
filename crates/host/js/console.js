// The global console writes straight to the standard descriptors until the program asks for
// `process.stdout` or `process.stderr`, whose `write` it may replace. So it needs no `process`, and
// it prints primitives whatever the program has done to arrays and their iterators.

const formatAll = require('internal/inspect/format');

const io = binding('io');
const print = require('internal/process/print');
const openStreams = require('internal/process/open_streams');

const colorDepth = () => require('internal/tty/color_depth')();

function standardOutput(descriptor) {
  let isColored;
  return {
    write(text) {
      if (openStreams[descriptor]) openStreams[descriptor].write(text);
      else print(descriptor, text);
    },
    hasColors: () => (isColored ??= io.mayHaveColors(descriptor) && colorDepth() > 2),
  };
}

function streamOutput(stream, colorMode = 'auto') {
  return {
    write: (text) => stream.write(text),
    hasColors: () =>
      colorMode === 'auto' ? Boolean(stream.isTTY) && stream.getColorDepth?.() > 2 : colorMode,
  };
}

function duration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const clock = new Date(milliseconds).toISOString().slice(11, 23);
  if (milliseconds < 3_600_000) return `${clock.slice(3).replace(/^0/, '')} (m:ss.mmm)`;
  return `${Math.floor(milliseconds / 3_600_000)}${clock.slice(2)} (h:mm:ss.mmm)`;
}

/** A console's methods are its own, and work when they are taken from it. */
function addMethods(target, out, errors, { inspectOptions, groupIndentation = 2 }) {
  const counts = new Map();
  const timers = new Map();
  let indentation = '';

  const optionsFor = (output) =>
    output.hasColors() ? { colors: true, ...inspectOptions } : inspectOptions;
  const writeLine = (output, text) =>
    output.write(
      `${indentation ? indentation + text.replaceAll('\n', `\n${indentation}`) : text}\n`,
    );
  const show = (output, values) => writeLine(output, formatAll(optionsFor(output), values));
  const warn = (message) => require('internal/process/warnings').emitWarning(message);

  function logTime(method, label, values) {
    if (!timers.has(label)) return warn(`No such label '${label}' for console.${method}()`);
    target.log('%s: %s', label, duration(binding('process').now() - timers.get(label)), ...values);
  }

  function group(...values) {
    if (values.length > 0) target.log(...values);
    indentation += ' '.repeat(groupIndentation);
  }

  return Object.assign(target, {
    log: (...values) => show(out, values),
    info: (...values) => show(out, values),
    debug: (...values) => show(out, values),
    warn: (...values) => show(errors, values),
    error: (...values) => show(errors, values),
    dir(value, options) {
      const all = { customInspect: false, ...optionsFor(out), ...options };
      writeLine(out, require('internal/inspect/inspect').inspect(value, all));
    },
    time(label = 'default') {
      if (timers.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
      else timers.set(`${label}`, binding('process').now());
    },
    timeEnd(label = 'default') {
      logTime('timeEnd', `${label}`, []);
      timers.delete(`${label}`);
    },
    timeLog: (label = 'default', ...values) => logTime('timeLog', `${label}`, values),
    trace: function trace(...values) {
      const holder = { name: 'Trace', message: formatAll(optionsFor(errors), values) };
      Error.captureStackTrace(holder, trace);
      target.error(holder.stack);
    },
    assert(condition, ...values) {
      if (condition) return;
      if (typeof values[0] === 'string') values[0] = `Assertion failed: ${values[0]}`;
      else values.unshift('Assertion failed');
      target.warn(...values);
    },
    clear() {
      if (out.hasColors()) out.write('\x1b[1;1H\x1b[0J');
    },
    count(label = 'default') {
      counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
      target.log(`${label}: ${counts.get(`${label}`)}`);
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
    },
    group,
    groupEnd() {
      indentation = indentation.slice(groupIndentation);
    },
    table(data, properties) {
      const isTabular = data !== null && typeof data === 'object';
      target.log(
        isTabular ? require('internal/inspect/table')(data, properties, optionsFor(out)) : data,
      );
    },
    dirxml: (...values) => show(out, values),
    groupCollapsed: group,
  });
}

/**
 * @param {object} stdout A stream, or options with `stdout` and `stderr`.
 * @param {object} [stderr]
 */
function Console(stdout, stderr) {
  const options = typeof stdout?.write === 'function' ? { stdout, stderr } : { ...stdout };
  if (typeof options.stdout?.write !== 'function') {
    const message = 'Console expects a writable stream instance for stdout';
    throw require('internal/errors').coded(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', message);
  }
  const out = streamOutput(options.stdout, options.colorMode);
  const errors = streamOutput(options.stderr ?? options.stdout, options.colorMode);
  return addMethods(new.target ? this : Object.create(Console.prototype), out, errors, options);
}

module.exports = addMethods(
  Object.create(Console.prototype),
  standardOutput(1),
  standardOutput(2),
  {},
);
Object.defineProperty(module.exports, Symbol.toStringTag, {
  __proto__: null,
  value: 'console',
  configurable: true,
});

// As in Node, the last three only act under a debugger.
Object.assign(module.exports, { Console, profile() {}, profileEnd() {}, timeStamp() {} });
