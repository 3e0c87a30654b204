// Version 15 of the format of `v8.serialize`, so that Node and Upshift can read each other's caches.
// After the version, each value starts with a letter. Counts are little-endian, seven bits to a byte.

module.exports = {
  VERSION_MARK: 0xff,
  VERSION: 15,
  ERRORS: {
    E: EvalError,
    R: RangeError,
    F: ReferenceError,
    S: SyntaxError,
    T: TypeError,
    U: URIError,
  },
  /** The flag of each bit, from the lowest. */
  REGEXP_FLAGS: 'gimyusldv',
  /** Views are written with their own bytes only, after their place here. */
  VIEWS: [
    'Int8Array',
    'Uint8Array',
    'Uint8ClampedArray',
    'Int16Array',
    'Uint16Array',
    'Int32Array',
    'Uint32Array',
    'Float32Array',
    'Float64Array',
    'DataView',
    'Buffer',
    'BigInt64Array',
    'BigUint64Array',
    'Float16Array',
  ],
};
