// Searches in UTF-16 text go by a unit's low byte, which other units share.

function plainIndexOf(text, pattern, start) {
  for (let at = start; at + pattern.length <= text.length; at++) {
    if (text.slice(at, at + pattern.length) === pattern) return at;
  }
  return -1;
}

const alphabet = ['a', 'a', 'a', '\u0161', '\u6100', '\u6161', '\0', 'b'];
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const draw = (length, letters) => Array.from({ length }, () => alphabet[below(letters)]).join('');

for (let turn = 0; turn < 400; turn++) {
  const text = draw(below(120), 4 + below(5)) + '\u0161';
  const [pattern, start] = [draw(1 + below(5), 8), below(8)];
  assertEqual(text.indexOf(pattern, start), plainIndexOf(text, pattern, start));
  if (turn < 40) assertEqual(text.search(new RegExp(pattern)), plainIndexOf(text, pattern, 0));
}

// Many near misses.
const run = 'a'.repeat(300);
assertEqual(`\u0161${run}${run}b`.indexOf(`${run}b`), 301);
assertEqual(`\u0161${run}${run}`.indexOf(`${run}b`), -1);
