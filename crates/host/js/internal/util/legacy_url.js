// `url.parse`, `url.format` and `url.resolve`, which are older than the URL standard, and accept
// references that have no scheme.

const validate = require('internal/validate');
const { escapeAscii } = require('internal/web/percent');
const querystring = require('querystring');

const FIELDS = [
  'protocol',
  'slashes',
  'auth',
  'host',
  'port',
  'hostname',
  'hash',
  'search',
  'query',
  'pathname',
  'path',
  'href',
];
const WITH_SLASHES = /^(?:https?|ftp|gopher|file|wss?):$/;

/** @constructor */
function Url() {
  for (const field of FIELDS) this[field] = null;
}

/** Takes the authority from the front of the text, and gives the rest. */
function takeAuthority(url, text) {
  const at = /^[^/?#]*/.exec(text)[0].lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(text.slice(0, at));
  const [host] = /^[^/?#%;\s"'<>\\^`{|}]*/.exec(text.slice(at + 1));
  const [, name, port] = /^(.*?)(?::(\d*))?$/s.exec(host.toLowerCase());
  const ascii = /^[ -~]*$/.test(name) ? name : binding('url').domainToAscii(name);
  url.port = port || null;
  url.host = port ? `${ascii}:${port}` : ascii;
  url.hostname = ascii.replace(/^\[(.*)\]$/, '$1');
  return text.slice(at + 1 + host.length);
}

/** @type {(text: string | Url, parsesQuery?: boolean, slashesStartHost?: boolean) => Url} */
function parse(text, parsesQuery, slashesStartHost) {
  if (text instanceof Url) return text;
  const url = new Url();
  let rest = validate
    .string(text, 'url')
    .trim()
    .replace(/^[^?#]*/, (start) => start.replaceAll('\\', '/'));
  url.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length ?? 0);
  if (url.protocol !== 'javascript:') {
    const mayHaveHost = url.protocol || slashesStartHost || /^\/\/[^@/]+@[^@/]/.test(rest);
    if (mayHaveHost && rest.startsWith('//')) url.slashes = true;
    if (url.slashes) rest = takeAuthority(url, rest.slice(2));
    else if (url.protocol && !WITH_SLASHES.test(url.protocol)) rest = takeAuthority(url, rest);
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escapeAscii);
  }
  const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
  url.hash = hash;
  url.search = search;
  url.query = parsesQuery ? querystring.parse(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (url.hostname && WITH_SLASHES.test(url.protocol) ? '/' : null);
  url.path = (url.pathname ?? '') + (search ?? '') || null;
  url.href = format(url);
  return url;
}

/** @type {(url: string | Partial<Url>) => string} */
function format(url) {
  if (typeof url === 'string') return parse(url).href;
  validate.object(url, 'urlObject');
  const marked = (mark, part) => (!part || part.startsWith(mark) ? part || '' : mark + part);
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ':') : '';
  const name =
    url.hostname?.includes(':') && url.hostname[0] !== '[' ? `[${url.hostname}]` : url.hostname;
  let host = url.host || (name ? name + (url.port ? `:${url.port}` : '') : '');
  if (host && url.auth) host = `${encodeURIComponent(url.auth).replaceAll('%3A', ':')}@${host}`;
  let pathname = (url.pathname ?? '').replace(/[#?]/g, escapeAscii);
  if (url.slashes || (WITH_SLASHES.test(protocol) && (host || protocol === 'file:'))) {
    if (url.slashes || host) pathname = marked('/', pathname);
    host = `//${host}`;
  }
  const search = url.search || querystring.stringify(url.query);
  return (
    protocol + host + pathname + marked('?', search.replaceAll('#', '%23')) + marked('#', url.hash)
  );
}

function mergePaths(base, relative) {
  const whole = relative.startsWith('/') ? relative : base.replace(/[^/]*$/, '') + relative;
  const isRooted = whole.startsWith('/');
  const parts = [];
  for (const part of whole
    .slice(Number(isRooted))
    .replace(/(?<=^|\/)\.\.?$/, '$&/')
    .split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && !(part === '..' && isRooted)) parts.push(part);
  }
  return (isRooted ? '/' : '') + parts.join('/');
}

/** @type {(from: string, to: string) => string} */
function resolve(from, to) {
  const [base, relative] = [parse(from, false, true), parse(to, false, true)];
  if (relative.protocol && (relative.protocol !== base.protocol || relative.host))
    return relative.href;
  if (relative.slashes) return format(format({ ...relative, protocol: base.protocol }));
  const pathname = relative.pathname
    ? mergePaths(base.pathname ?? '', relative.pathname)
    : base.pathname;
  const search = relative.pathname ? relative.search : (relative.search ?? base.search);
  return format({ ...base, pathname, search, query: null, hash: relative.hash });
}

Object.assign(Url.prototype, {
  format() {
    return format(this);
  },
  /** @type {(to: string) => string} */
  resolve(to) {
    return resolve(this.href, to);
  },
});

module.exports = { Url, format, parse, resolve };
