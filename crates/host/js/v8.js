// The parts of `v8` that mean something on another engine.

/** @type {() => Record<string, number>} */
exports.getHeapStatistics = () => {
  const [committed, used, external, limit] = binding('engine').heapSizes();
  return {
    total_heap_size: Math.max(committed, used),
    total_available_size: limit - used,
    used_heap_size: used,
    heap_size_limit: limit,
    external_memory: external,
  };
};

/** @type {(value: unknown) => Buffer} */
exports.serialize = (value) => require('internal/serialization/write')(value);

/** @type {(bytes: ArrayBufferView) => unknown} */
exports.deserialize = (bytes) => require('internal/serialization/read')(bytes);

exports.startupSnapshot = { isBuildingSnapshot: () => false };

Object.assign(
  exports,
  require('internal/unsupported').unsupportedFunctions(
    'node:v8',
    'Deserializer Serializer getHeapSnapshot getHeapSpaceStatistics setFlagsFromString writeHeapSnapshot',
  ),
);
