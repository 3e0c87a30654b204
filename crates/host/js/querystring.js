const { decodeLeniently } = require('internal/web/percent');

function textOf(value) {
  const isWritten =
    ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
  return isWritten ? `${value}` : '';
}

/** @type {(text: string) => string} */
exports.escape = (text) => encodeURIComponent(text);

/** @type {(text: string) => string} */
exports.unescape = (text) => decodeLeniently(`${text}`);

/** @type {(object: object, separator?: string, equals?: string, options?: object) => string} */
exports.stringify = (object, separator, equals, options) => {
  if (object === null || typeof object !== 'object') return '';
  const encode = options?.encodeURIComponent ?? exports.escape;
  return Object.entries(object)
    .flatMap(([name, values]) =>
      [values].flat().map((value) => encode(name) + (equals || '=') + encode(textOf(value))),
    )
    .join(separator || '&');
};

/** @type {(text: string, separator?: string, equals?: string, options?: object) => object} */
exports.parse = (text, separator, equals, options) => {
  const result = Object.create(null);
  if (typeof text !== 'string') return result;
  const custom = options?.decodeURIComponent;
  const decode = (part) => {
    try {
      return (custom ?? exports.unescape)(part.replaceAll('+', custom ? '%20' : ' '));
    } catch {
      return decodeLeniently(part);
    }
  };
  const most = options?.maxKeys ?? 1000;
  const sign = equals || '=';
  for (const pair of text.split(separator || '&', most > 0 && most < Infinity ? most : undefined)) {
    if (pair === '') continue;
    const split = pair.includes(sign) ? pair.indexOf(sign) : pair.length;
    const [name, value] = [decode(pair.slice(0, split)), decode(pair.slice(split + sign.length))];
    if (Array.isArray(result[name])) result[name].push(value);
    else result[name] = name in result ? [result[name], value] : value;
  }
  return result;
};

exports.encode = exports.stringify;
exports.decode = exports.parse;
