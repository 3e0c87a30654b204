// Primitives and property keys as text, and the width of text on a terminal.

const ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\' };

/** @type {(text: string, mark?: string) => string} */
function escape(text, mark = "'") {
  let result = '';
  let copied = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    let replacement;
    if (unit < 0x20 || unit === 0x5c || (unit >= 0x7f && unit < 0xa0)) {
      replacement = ESCAPES[text[index]] ?? `\\x${unit.toString(16).toUpperCase().padStart(2, 0)}`;
    } else if (unit === 0x27 && mark === "'") {
      replacement = "\\'";
    } else if (unit < 0xd800 || unit > 0xdfff) {
      continue;
    } else if (text.codePointAt(index) > 0xffff) {
      index++;
      continue;
    } else {
      replacement = `\\u${unit.toString(16)}`;
    }
    result += text.slice(copied, index) + replacement;
    copied = index + 1;
  }
  return result + text.slice(copied);
}

/** @type {(text: string) => string} */
function quote(text) {
  let mark = "'";
  if (text.includes("'")) {
    if (!text.includes('"')) mark = '"';
    else if (!text.includes('`') && !text.includes('${')) mark = '`';
  }
  return mark + escape(text, mark) + mark;
}

/** @type {(number: number | bigint, hasSeparators?: boolean) => string} */
function numberText(number, hasSeparators) {
  if (Object.is(number, -0)) return '-0';
  const suffix = typeof number === 'bigint' ? 'n' : '';
  const text = String(number);
  if (!hasSeparators || text.includes('e')) return text + suffix;
  const [whole, fraction] = text.split('.');
  const grouped = whole.replace(/(?<=\d)(?=(\d{3})+$)/g, '_');
  return grouped + (fraction ? `.${fraction.replace(/(\d{3})(?=\d)/g, '$1_')}` : suffix);
}

/** @type {(count: number, noun: string) => string} */
function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @type {(text: string) => string} */
function stripControlSequences(text) {
  if (!text.includes('\x1b') && !text.includes('\x9b')) return text;
  // oxlint-disable-next-line no-control-regex
  return text.replace(/\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/g, '');
}

/** @type {(text: string) => number} */
function widthOf(text) {
  const visible = stripControlSequences(text);
  return /^[ -~]*$/.test(visible) ? visible.length : binding('text').width(visible);
}

module.exports = { escape, numberText, plural, quote, stripControlSequences, widthOf };
