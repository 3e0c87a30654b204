// `util.format`. Strings and numbers need none of `inspect`, so it is loaded only for the rest.

const inspect = (value, options) => require('internal/inspect/inspect').inspect(value, options);

function show(value, options) {
  const isPlain = !options?.colors && !options?.numericSeparator;
  if (isPlain && (value == null || typeof value === 'number' || typeof value === 'boolean')) {
    return Object.is(value, -0) ? '-0' : String(value);
  }
  return inspect(value, options);
}

/** Whether the program, and not the language, says how the object becomes a string. */
function hasOwnConversion(object) {
  const converts = (holder) =>
    Object.hasOwn(holder, 'toString') || Object.hasOwn(holder, Symbol.toPrimitive);
  let holder = object;
  while (holder !== null && !converts(holder)) holder = Object.getPrototypeOf(holder);
  if (holder === null) return false;
  const Class = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
  return (
    typeof Class !== 'function' ||
    !Function.prototype.toString.call(Class).endsWith('{ [native code] }')
  );
}

function asNumber(convert) {
  return (value, options) => {
    const number = typeof value === 'symbol' ? NaN : convert(value);
    return show(number, { ...options, colors: false });
  };
}

const PLACEHOLDERS = {
  __proto__: null,
  s(value, options) {
    const isShown =
      typeof value === 'number' ||
      typeof value === 'bigint' ||
      (typeof value === 'object' && value !== null && !hasOwnConversion(value));
    return isShown
      ? show(value, { ...options, depth: 0, colors: false, compact: 3 })
      : String(value);
  },
  d: asNumber((value) => (typeof value === 'bigint' ? value : Number(value))),
  i: asNumber((value) => (typeof value === 'bigint' ? value : parseInt(value))),
  f: asNumber((value) => parseFloat(value)),
  j(value) {
    try {
      return String(JSON.stringify(value));
    } catch (error) {
      if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
      throw error;
    }
  },
  o: (value, options) =>
    inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: inspect,
  c: () => '',
};

/** @type {(options: object | undefined, values: unknown[]) => string} */
module.exports = function formatAll(options, values) {
  let text = '';
  let next = 0;
  if (typeof values[0] === 'string') {
    const template = values[next++];
    let copied = 0;
    let at = values.length > 1 ? template.indexOf('%') : -1;
    for (; at >= 0; at = template.indexOf('%', at + 2)) {
      const letter = template[at + 1];
      if (letter !== '%' && !(letter in PLACEHOLDERS && next < values.length)) continue;
      text += template.slice(copied, at);
      text += letter === '%' ? '%' : PLACEHOLDERS[letter](values[next++], options);
      copied = at + 2;
    }
    text += template.slice(copied);
  }
  for (; next < values.length; next++) {
    const value = values[next];
    text += (next > 0 ? ' ' : '') + (typeof value === 'string' ? value : show(value, options));
  }
  return text;
};
