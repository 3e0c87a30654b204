const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/**
 * Reads a `.env` file.
 * @type {(text: string) => Record<string, string>}
 */
module.exports = function parseEnv(text) {
  const assignments = text
    .replace(/^\ufeff/, '')
    .replaceAll('\r', '')
    .matchAll(ASSIGNMENT);
  const pairs = Array.from(assignments, ([, name, double, single, back, bare]) => [
    name,
    double?.replaceAll('\\n', '\n') ?? single ?? back ?? bare.trim(),
  ]);
  pairs.sort(([left], [right]) => Number(left > right) - Number(left < right));
  return Object.setPrototypeOf(Object.fromEntries(pairs), null);
};
