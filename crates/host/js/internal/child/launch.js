// Starts a program: checks the options, and makes its descriptors.

const { callError, check, invalidType, invalidValue } = require('internal/errors');
const { isUrl, pathOfObject } = require('internal/file_url');
const process = require('process');
const validate = require('internal/validate');

const fs = binding('fs');

const PIPED = [undefined, null, 'pipe', 'overlapped', 'ipc'];

function checkText(text, name) {
  if (text.includes('\0')) throw invalidValue(name, text, 'must be a string without null bytes');
  return text;
}

/**
 * Takes the arguments of `spawn`, of which the list may be left out.
 * @type {(file: string, words?: string[] | object, options?: object) => object}
 */
function planOf(file, words, given) {
  if (words != null && !Array.isArray(words)) {
    if (typeof words !== 'object') throw invalidType('args', 'object', words);
    return planOf(file, [], words);
  }
  if (checkText(validate.string(file, 'file'), 'file') === '')
    throw invalidValue('file', file, 'cannot be empty');
  const options = given === undefined ? {} : validate.object(given, 'options');
  const plain = [
    file,
    ...(words ?? []).map((word, index) => checkText(`${word}`, `args[${index}]`)),
  ];
  const shell = options.shell === true ? '/bin/sh' : options.shell;
  const [program, ...args] = shell ? [shell, '-c', plain.join(' ')] : plain;
  const env = [];
  for (const name in options.env ?? process.env) {
    const value = (options.env ?? process.env)[name];
    if (value !== undefined) env.push([name, checkText(`${value}`, `options.env['${name}']`)]);
  }
  const stdio = options.stdio ?? 'pipe';
  return {
    ...options,
    file: program,
    args,
    argv0: options.argv0 ?? program,
    cwd: isUrl(options.cwd) ? pathOfObject(options.cwd) : options.cwd || undefined,
    detached: Boolean(options.detached),
    env,
    stdio: Array.from(
      { length: Math.max(3, Array.isArray(stdio) ? stdio.length : 0) },
      (_, index) =>
        Array.isArray(stdio) ? (stdio[index] ?? (index < 3 ? 'pipe' : 'ignore')) : stdio,
    ),
  };
}

function existingDescriptor(choice, index) {
  if (choice === 'ignore') return undefined;
  const descriptor = choice === 'inherit' ? index : (choice.fd ?? choice);
  if (!Number.isInteger(descriptor)) throw invalidValue('stdio', choice);
  return descriptor;
}

/**
 * Gives our end of each pipe, and either the error or the `pid` and the pipe that tells of its end.
 * @type {(plan: object) => { ends: (number | undefined)[], error?: Error, pid?: number, endPipe?: number }}
 */
function launch(plan) {
  const shared = plan.stdio.map((choice, index) =>
    PIPED.includes(choice) ? undefined : existingDescriptor(choice, index),
  );
  const pairs = plan.stdio.map((choice) =>
    PIPED.includes(choice) ? check(binding('io').channel(), 'socketpair') : [],
  );
  const files = pairs.map(([, theirs], index) => theirs ?? shared[index]);
  const channel = plan.stdio.includes('ipc')
    ? [['NODE_CHANNEL_FD', `${plan.stdio.indexOf('ipc')}`]]
    : [];
  const started = binding('child').spawn({ ...plan, env: [...plan.env, ...channel], files });
  for (const [, theirs] of pairs) if (theirs !== undefined) fs.close(theirs);
  const ends = pairs.map(([ours]) => ours);
  return typeof started === 'number'
    ? { ends, error: started }
    : { ends, pid: started[0], endPipe: started[1] };
}

/** @type {(errno: number, syscall: string, plan: object) => Error} */
const launchError = (errno, syscall, plan) =>
  Object.assign(callError(errno, `${syscall} ${plan.file}`), {
    path: plan.file,
    spawnargs: plan.args,
  });

/**
 * Gives the status and the name of the signal, of which one is null.
 * @type {(endPipe: number) => [number | null, string | null]}
 */
function readEnding(endPipe) {
  const [status, signal] = fs.readBytes(endPipe);
  fs.close(endPipe);
  return signal ? [null, require('internal/process/signals').nameOf(signal)] : [status, null];
}

module.exports = { launch, launchError, planOf, readEnding };
