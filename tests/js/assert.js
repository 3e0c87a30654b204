// What the scripts in the folders beside this one may use. They are properties, so a script can
// declare the same names for itself.

{
  const show = (value) => {
    if (Array.isArray(value)) return `[${Array.from(value, show).join(', ')}]`;
    if (typeof value === 'string') return `'${value}'`;
    return Object.is(value, -0) ? '-0' : String(value);
  };

  const same = (actual, expected) =>
    Array.isArray(actual) && Array.isArray(expected)
      ? actual.length === expected.length && Array.from(expected).every((item, i) => same(actual[i], item))
      : Object.is(actual, expected);

  // By Object.is, and arrays item by item.
  globalThis.assertEqual = (actual, expected) => {
    if (!same(actual, expected)) throw new Error(`expected ${show(expected)}, got ${show(actual)}`);
  };

  globalThis.assertThrows = (run, type, message) => {
    try {
      run();
    } catch (error) {
      if (error?.constructor !== type) throw error;
      if (message !== undefined) assertEqual(error.message, message);
      return;
    }
    throw new Error(`expected a ${type.name}`);
  };

  // Calls a function often enough to fill its caches, and with --eager-tiers to optimise it.
  globalThis.warm = (run) => {
    for (let turn = 0; turn < 20; turn++) run(turn);
  };
}
