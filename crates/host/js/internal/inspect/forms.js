// What each kind of object looks like, apart from its own properties.
//
// A form is `base open entries close`. With no entries an object that has a `base` is only that.

const { plural } = require('internal/inspect/text');

const engine = binding('engine');

const callOn = (Class, name, object) => Class.prototype[name].call(object);
const getFrom = (Class, name, object) => Reflect.get(Class.prototype, name, object);

function withRest(entries, rest) {
  if (rest > 0) entries.push(`... ${plural(rest, 'more item')}`);
  return entries;
}

function arrayEntries(state, array) {
  const most = Math.max(0, state.maxArrayLength);
  const entries = [];
  let next = 0;
  const skipTo = (index) => {
    entries.push(state.stylize(`<${plural(index - next, 'empty item')}>`, 'undefined'));
    next = index;
  };
  while (next < array.length && entries.length < most && Object.hasOwn(array, next)) {
    entries.push(state.element(array, next++));
  }
  if (next < array.length && entries.length < most) {
    const indices = Object.keys(array)
      .filter((key) => /^\d+$/.test(key))
      .map(Number);
    for (const index of indices.filter((each) => each >= next && each < array.length)) {
      if (index > next && entries.length < most) skipTo(index);
      if (entries.length < most) entries.push(state.element(array, next++));
    }
    if (next < array.length && entries.length < most) skipTo(array.length);
  }
  return withRest(entries, array.length - next);
}

function listed(state, items, size, describe) {
  const entries = [];
  for (const item of items) {
    if (entries.length >= state.maxArrayLength) break;
    entries.push(describe(item));
  }
  return withRest(entries, size - entries.length);
}

function functionForm(state, value, { type, className, tag }) {
  const name =
    typeof value.name === 'string' || typeof value.name === 'symbol' ? String(value.name) : '';
  const parent = Object.getPrototypeOf(value);
  const tagged = tag && tag !== className ? ` [${tag}]` : '';
  if (type === 'Class') {
    const own = (Object.hasOwn(value, 'name') && name) || '(anonymous)';
    const kind = className === 'Function' || className === null ? '' : ` [${className}]`;
    const base = parent === null ? '[null prototype]' : parent.name;
    return { base: `[class ${own}${kind}${tagged}${base ? ` extends ${base}` : ''}]` };
  }
  const kind = className === null ? `${type} (null prototype)` : type;
  const subclass = className === type || className === null ? '' : ` ${className}`;
  return { base: `[${kind}${name ? `: ${name}` : ' (anonymous)'}]${subclass}${tagged}` };
}

function boxedForm(state, value, { type, className, tag, keys }) {
  const name = type.slice(0, -'Object'.length);
  const primitive = callOn(globalThis[name], 'valueOf', value);
  if (name === 'String') keys.splice(0, primitive.length);
  const kind = className === name ? name : `${name} (${className ?? 'null prototype'})`;
  const text = `[${kind}: ${state.unstyled(primitive)}]`;
  const base = tag && tag !== className ? `${text} [${tag}]` : text;
  return { base, style: name.toLowerCase() };
}

function bufferForm(state, value, { type, prefixFor, isInsideView }) {
  const contents = () => {
    if (value.detached) return state.stylize('(detached)', 'special');
    const bytes = new Uint8Array(value);
    const shown = bytes
      .subarray(0, state.maxArrayLength)
      .toHex()
      .replace(/..(?!$)/g, '$& ');
    const rest = bytes.length - state.maxArrayLength;
    const more = rest > 0 ? ` ... ${plural(rest, 'more byte')}` : '';
    return `${state.stylize('[Uint8Contents]', 'special')}: <${shown}${more}>`;
  };
  const entries = () => [...(isInsideView ? [] : [contents()]), state.slot(value, 'byteLength')];
  return { open: `${prefixFor(type)}{`, entries };
}

function iteratorForm(state, value, { type, tag }) {
  const [items, arePairs] = engine.iteratorItems(value);
  const name = type.replace('Iterator', ' Iterator');
  const heading = arePairs ? name.replace('Iterator', 'Entries') : name;
  return {
    open: `${tag && tag !== name ? `[${tag}] ` : ''}[${heading}] {`,
    entries: () => listed(state, items, items.length, (item) => state.child(item)),
  };
}

function weakForm(state, _, { type, prefixFor }) {
  const entries = () => [state.stylize('<items unknown>', 'special')];
  return { open: `${prefixFor(type)}{`, entries };
}

/** The text of a date or a regular expression, after its class if that is not the usual one. */
function atomForm(text, { type, prefixFor }) {
  const prefix = prefixFor(type);
  return { base: prefix === `${type} ` ? text : prefix + text, style: type.toLowerCase() };
}

const FORMS = {
  Array(state, value, { className, tag, prefixFor }) {
    const isPlain = className === 'Array' && !tag;
    const open = `${isPlain ? '' : prefixFor('Array', `(${value.length})`)}[`;
    const entries = value.length > 0 && (() => arrayEntries(state, value));
    return { open, close: ']', list: value, entries };
  },
  TypedArray(state, value, { prefixFor }) {
    const Base = Object.getPrototypeOf(Uint8Array);
    const length = getFrom(Base, 'length', value);
    const hidden = ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'];
    const entries = () => [
      ...listed(state, callOn(Base, 'values', value), length, (item) => state.child(item)),
      ...(state.showHidden ? hidden.map((key) => state.slot(value, key, true)) : []),
    ];
    return {
      open: `${prefixFor(getFrom(Base, Symbol.toStringTag, value), `(${length})`)}[`,
      close: ']',
      list: value,
      entries: (length > 0 || state.showHidden) && entries,
    };
  },
  Set(state, value, { prefixFor }) {
    const size = getFrom(Set, 'size', value);
    const entries = () => listed(state, callOn(Set, 'values', value), size, (v) => state.child(v));
    return { open: `${prefixFor('Set', `(${size})`)}{`, entries: size > 0 && entries };
  },
  Map(state, value, { prefixFor }) {
    const size = getFrom(Map, 'size', value);
    const describe = ([key, item]) => `${state.child(key)} => ${state.child(item)}`;
    const entries = () => listed(state, callOn(Map, 'entries', value), size, describe);
    return { open: `${prefixFor('Map', `(${size})`)}{`, entries: size > 0 && entries };
  },
  Promise(state, value, { prefixFor }) {
    const [status, result] = engine.promiseState(value);
    const marker = state.stylize(`<${status}>`, 'special');
    const entries = () => {
      if (status === 'pending') return [marker];
      return [(status === 'rejected' ? `${marker} ` : '') + state.child(result)];
    };
    return { open: `${prefixFor('Promise')}{`, entries };
  },
  Date(_, value, facts) {
    const isValid = !Number.isNaN(callOn(Date, 'getTime', value));
    return atomForm(isValid ? callOn(Date, 'toISOString', value) : 'Invalid Date', facts);
  },
  Temporal: (_, value) => ({ base: engine.describeTemporal(value), style: 'date' }),
  RegExp(_, value, facts) {
    const plain = facts.className === null ? new RegExp(value) : value;
    return atomForm(callOn(RegExp, 'toString', plain), facts);
  },
  NativeError(state, value, facts) {
    return { base: require('internal/inspect/error')(state, value, facts), style: 'none' };
  },
  DataView: (state, value, { prefixFor }) => ({
    open: `${prefixFor('DataView')}{`,
    entries: () => ['byteLength', 'byteOffset', 'buffer'].map((key) => state.slot(value, key)),
  }),
  ArgumentsObject: () => ({ open: '[Arguments] {' }),
  ModuleNamespaceObject: () => ({
    open: '[Module: null prototype] {',
    entries: () => [],
  }),
  ArrayBuffer: bufferForm,
  SharedArrayBuffer: bufferForm,
  MapIterator: iteratorForm,
  SetIterator: iteratorForm,
  WeakMap: weakForm,
  WeakSet: weakForm,
  BigIntObject: boxedForm,
  BooleanObject: boxedForm,
  NumberObject: boxedForm,
  StringObject: boxedForm,
  SymbolObject: boxedForm,
};

function plainForm(_, __, { className, tag, prefixFor }) {
  return { open: className === 'Object' && !tag ? '{' : `${prefixFor('Object')}{` };
}

/**
 * @param {object} state
 * @param {object} value
 * @param {object} facts The value's `type`, `className`, `tag`, `keys` and `prefixFor`.
 * @returns {{ base: string, open: string, close: string, style: string, entries?: Function }}
 */
module.exports = function formOf(state, value, facts) {
  let describe = typeof value === 'function' ? functionForm : FORMS[facts.type];
  describe ??= value instanceof Error ? FORMS.NativeError : plainForm;
  return { base: '', open: '{', close: '}', style: 'special', ...describe(state, value, facts) };
};
