// Maps stack traces through the source maps that scripts name. A map is read when a trace first
// needs it, and one that is missing or malformed leaves the trace as it is.

const { pathOf, urlOf } = require('internal/file_url');
const { read } = require('internal/modules/source');

/** What CommonJS modules have named, since a hook may have run other text than the file's. */
const comments = new Map();
const maps = new Map();
let isEnabled = false;

const resolveUrl = (text, base) => binding('url').parse(text, base)?.[0] ?? text;
const shown = (url) => (url.startsWith('file:') ? pathOf(url) : url);

function commentOf(source) {
  const start = source.lastIndexOf('# sourceMappingURL=');
  return start < 0
    ? undefined
    : /^\/[/*]# sourceMappingURL=([^\s*]+)/.exec(source.slice(start - 2))?.[1];
}

function load(path) {
  const comment = comments.has(path) ? comments.get(path) : commentOf(read(path));
  if (comment === undefined) return undefined;
  const isInline = comment.startsWith('data:');
  const base = isInline ? urlOf(path) : resolveUrl(comment, urlOf(path));
  const data = comment.slice(comment.indexOf(',') + 1);
  const decode = () =>
    comment.includes(';base64,')
      ? require('buffer').Buffer.from(data, 'base64').toString()
      : decodeURIComponent(data);
  const payload = JSON.parse(isInline ? decode() : read(pathOf(base)));
  const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, '/') : '';
  payload.sources &&= payload.sources.map((source) => resolveUrl(root + source, base));
  return new (require('internal/modules/source_map'))(payload);
}

/** @type {(name: string) => import('./source_map') | undefined} */
function find(name) {
  if (!isEnabled || !/^(?:\/|file:)/.test(name)) return undefined;
  if (!maps.has(name)) {
    try {
      maps.set(name, load(shown(name.replace(/^(file:[^?#]*).*/, '$1'))));
    } catch {
      maps.set(name, undefined);
    }
  }
  return maps.get(name);
}

/**
 * Lines and columns count from 1.
 * @type {(name: string, line: number, column: number) => string | undefined}
 */
function originOf(name, line, column) {
  const entry = find(name)?.findEntry(line - 1, column - 1);
  if (entry?.originalSource === undefined) return undefined;
  return `${shown(entry.originalSource)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
}

function describe(site) {
  const [name, line, column] = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  const origin = originOf(name, line, column);
  if (!origin) return `${site}`;
  const place = `${name}:${line}:${column}`;
  let text = `${site}`.replace(place, () => origin);
  if (!text.endsWith(')')) text = text.replace(origin, () => `<anonymous> (${origin})`);
  // A minifier gives a function's first name at the place where it starts.
  const start = [site.getEnclosingLineNumber?.() - 1, site.getEnclosingColumnNumber?.() - 1];
  const original = start[0] >= 0 && find(name).findEntry(...start).name;
  const current = site.getFunctionName();
  return original && current ? text.replace(`${current} (`, () => `${original} (`) : text;
}

function prepareStackTrace(error, sites) {
  return [Error.prototype.toString.call(error), ...sites.map(describe)].join('\n    at ');
}

/** @type {(isWanted: boolean) => void} */
function setEnabled(isWanted) {
  isEnabled = require('internal/validate').boolean(isWanted, 'enabled');
  const note = (filename, source) => comments.set(filename, commentOf(source));
  require('internal/modules/cjs').state.onCompile = isEnabled ? note : undefined;
  if (isEnabled) Error.prepareStackTrace ??= prepareStackTrace;
  else if (Error.prepareStackTrace === prepareStackTrace) Error.prepareStackTrace = undefined;
}

module.exports = { find, isEnabled: () => isEnabled, originOf, setEnabled };
