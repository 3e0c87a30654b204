// The text that stands for an error: its stack, with its class's name and without repetition.

function stackOf(error) {
  try {
    const { stack } = error;
    return stack && typeof stack === 'string' ? stack : Error.prototype.toString.call(error);
  } catch {
    return Object.prototype.toString.call(error);
  }
}

/** A subclass inherits the name "Error", so its stack does not say what it is. */
function withClassName(stack, error, className, prefixFor) {
  const name = String(error.name ?? className ?? 'Error');
  const startsWithName = stack.startsWith(name) && /^(:|\n|$)/.test(stack.slice(name.length));
  if (className === null) {
    const [, heading = 'Error'] = /^([A-Z][\w ()[\]-]+)(?::|\n {4}at)/.exec(stack) ?? [];
    return stack.replace(heading, prefixFor(heading).trimEnd());
  }
  if (!name.endsWith('Error') || !startsWithName) return stack;
  const prefix = prefixFor('Error').trimEnd();
  return stack.replace(name, () => (prefix.includes(name) ? prefix : `${prefix} [${name}]`));
}

/** Cuts a run of frames that the cause's stack will show again. */
function withoutCauseFrames(state, frames, error) {
  const cause = Object.getOwnPropertyDescriptor(error, 'cause')?.value;
  if (!Error.isError(cause)) return frames;
  const others = stackOf(cause).split('\n').slice(1);
  for (let start = 0; start < frames.length - 3; start++) {
    const match = others.indexOf(frames[start]);
    let length = 0;
    while (match >= 0 && frames[start + length] !== undefined) {
      if (frames[start + length] !== others[match + length]) break;
      length++;
    }
    if (length > 3) {
      const note = `    ... ${length - 2} lines matching cause stack trace ...`;
      return frames.toSpliced(start + 1, length - 2, state.stylize(note, 'undefined'));
    }
  }
  return frames;
}

/**
 * Also takes from `keys` what the stack says already, and adds what it does not.
 * @param {object} state
 * @param {Error} error
 * @param {{ className: string | null, keys: PropertyKey[], prefixFor: Function }} facts
 * @returns {string}
 */
module.exports = function describeError(state, error, { className, keys, prefixFor }) {
  let stack = stackOf(error);
  for (const key of state.showHidden ? [] : ['name', 'message', 'stack']) {
    const isRepeated =
      keys.includes(key) && typeof error[key] === 'string' && stack.includes(error[key]);
    if (isRepeated) keys.splice(keys.indexOf(key), 1);
  }
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  for (const key of ['errors', 'error', 'suppressed']) {
    const isListed = key === 'errors' ? Array.isArray(error.errors) : Object.hasOwn(error, key);
    if (isListed && !keys.includes(key)) keys.push(key);
  }
  stack = withClassName(stack, error, className, prefixFor);

  const message = typeof error.message === 'string' ? error.message : '';
  const messageAt = stack.indexOf(message);
  const framesAt = stack.indexOf('\n    at', messageAt > 0 ? messageAt + message.length : 0);
  if (framesAt < 0) {
    stack = `[${stack}]`;
  } else {
    const frames = withoutCauseFrames(state, stack.slice(framesAt + 1).split('\n'), error);
    const dimmed = (line) => (/[ (]node:/.test(line) ? state.stylize(line, 'undefined') : line);
    stack = [stack.slice(0, framesAt), ...frames.map(dimmed)].join('\n');
  }
  return stack.replaceAll('\n', `\n${' '.repeat(state.indentation)}`);
};
