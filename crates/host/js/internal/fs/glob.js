// Patterns with `*`, `**`, `?`, classes, braces and groups such as `+(a|b)`.

const files = require('internal/fs/files');
const folders = require('internal/fs/folders');
const { Dirent } = require('internal/fs/stats');
const paths = require('path');

const ANY_DEPTH = '**';

function withoutBraces(pattern) {
  const match = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!match) return [pattern];
  return match[1]
    .split(',')
    .flatMap((choice) => withoutBraces(pattern.replace(match[0], () => choice)));
}

function sourceOf(segment) {
  return segment.replace(
    /([?*+@!])\(([^()]*)\)|\[[!^]?\]?[^\]]*\]|\*+|[^]/gu,
    (token, kind, choices) => {
      const group = kind && `(?:${choices.split('|').map(sourceOf).join('|')})`;
      if (kind) return kind === '!' ? `(?!${group}(?:\\.|$)).*` : group + kind.replace('@', '');
      if (token[0] === '*') return '.*';
      if (token[0] === '[' && token.length > 1) return token.replace(/^\[!/, '[^');
      return token === '?' ? '.' : RegExp.escape(token);
    },
  );
}

/** Each segment becomes a name or an expression. A wildcard does not match a dot at the start. */
function compile(pattern) {
  return pattern
    .split(/\/+/)
    .map((segment) =>
      segment === ANY_DEPTH || !/[*?[(]/.test(segment)
        ? segment
        : new RegExp(`^${segment[0] === '.' ? '' : '(?!\\.)'}${sourceOf(segment)}$`, 's'),
    );
}

function matchesFrom(names, [segment, ...rest]) {
  if (segment === undefined) return names.length === 0 || (names.length === 1 && names[0] === '');
  if (segment === ANY_DEPTH) {
    if (rest.length > 0 && matchesFrom(names, rest)) return true;
    if (names.length === 0 || names[0].startsWith('.')) return false;
    return (
      (rest.length === 0 && names.length === 1) || matchesFrom(names.slice(1), [segment, ...rest])
    );
  }
  const isMatch =
    names.length > 0 &&
    (typeof segment === 'string' ? segment === names[0] : segment.test(names[0]));
  return isMatch && matchesFrom(names.slice(1), rest);
}

/** @type {(path: string, pattern: string) => boolean} */
function matches(path, pattern) {
  return withoutBraces(pattern).some((each) => matchesFrom(path.split(/\/+/), compile(each)));
}

/** @type {(patterns: string | string[], options?: object) => (string | Dirent)[]} */
function find(patterns, { cwd = '.', exclude = [], withFileTypes = false } = {}) {
  const root = `${require('internal/fs/arguments').pathOf(cwd)}`;
  const found = new Map();
  const statOf = (path, stat = files.lstat) =>
    stat(paths.resolve(root, path), { throwIfNoEntry: false });
  const resultFor = (path) =>
    withFileTypes
      ? new Dirent(
          paths.basename(path),
          statOf(path).mode,
          paths.dirname(paths.resolve(root, path)),
        )
      : path;
  const isExcluded = (path) =>
    typeof exclude === 'function'
      ? exclude(resultFor(path))
      : exclude.some((pattern) => matches(path, pattern));
  const within = (path) =>
    statOf(path, files.stat)?.isDirectory() ? folders.readdir(paths.resolve(root, path)) : [];

  function visit(path, segments) {
    if (!statOf(path) || (path !== '.' && isExcluded(path))) return;
    const [segment, ...rest] = segments;
    if (segment === undefined) return void found.set(path, resultFor(path));
    if (segment === '') return statOf(path, files.stat)?.isDirectory() && visit(path, rest);
    if (segment === ANY_DEPTH) {
      visit(path, rest);
      const names = statOf(path).isDirectory()
        ? within(path).filter((name) => name[0] !== '.')
        : [];
      return names.forEach((name) => visit(paths.join(path, name), segments));
    }
    const names =
      typeof segment === 'string' ? [segment] : within(path).filter((name) => segment.test(name));
    names.forEach((name) => visit(paths.join(path, name), rest));
  }

  for (const pattern of [patterns].flat().flatMap(withoutBraces))
    visit(pattern[0] === '/' ? '/' : '.', compile(pattern));
  return [...found.values()];
}

module.exports = { find, matches };
