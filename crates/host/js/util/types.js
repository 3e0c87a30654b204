const { typeOf } = binding('engine');

const is =
  (...types) =>
  (value) =>
    types.includes(typeOf(value));

const { get: typedArrayName } = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
);

for (const type of [
  'ArgumentsObject',
  'ArrayBuffer',
  'BigIntObject',
  'BooleanObject',
  'DataView',
  'Date',
  'Map',
  'MapIterator',
  'ModuleNamespaceObject',
  'NativeError',
  'NumberObject',
  'Promise',
  'Proxy',
  'RegExp',
  'Set',
  'SetIterator',
  'SharedArrayBuffer',
  'StringObject',
  'SymbolObject',
  'TypedArray',
  'WeakMap',
  'WeakSet',
  'GeneratorObject',
]) {
  exports[`is${type}`] = is(type);
}

for (const element of [
  'Int8',
  'Uint8',
  'Uint8Clamped',
  'Int16',
  'Uint16',
  'Int32',
  'Uint32',
  'Float16',
  'Float32',
  'Float64',
  'BigInt64',
  'BigUint64',
]) {
  const name = `${element}Array`;
  exports[`is${name}`] = (value) => typedArrayName.call(value) === name;
}

exports.isAnyArrayBuffer = is('ArrayBuffer', 'SharedArrayBuffer');
exports.isArrayBufferView = ArrayBuffer.isView;
exports.isAsyncFunction = is('AsyncFunction', 'AsyncGeneratorFunction');
exports.isGeneratorFunction = is('GeneratorFunction', 'AsyncGeneratorFunction');
exports.isBoxedPrimitive = is(
  'BigIntObject',
  'BooleanObject',
  'NumberObject',
  'StringObject',
  'SymbolObject',
);

// Upshift makes no values of these kinds.
exports.isExternal = exports.isKeyObject = exports.isCryptoKey = () => false;
