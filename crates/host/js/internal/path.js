// Paths as text, in either system's notation.

const validate = require('internal/validate');

/**
 * @typedef {object} Notation
 * @property {string} sep
 * @property {string} delimiter
 * @property {(path: string) => string} unify Writes each separator as `/`.
 * @property {(path: string) => string} rootOf The start of a unified path that `..` can't remove.
 * @property {(path: string) => string} fold Makes equal what names the same file.
 */

/** A part that is empty, `.` or `..`. */
const NEEDS_SIMPLIFYING = /(?:^|\/)\.{0,2}(?:\/|$)/;

function simplify(path, keepsLeadingParents) {
  if (!NEEDS_SIMPLIFYING.test(path)) return path;
  const parts = [];
  for (const part of path.split('/')) {
    if (part === '' || part === '.') continue;
    if (part !== '..') parts.push(part);
    else if (parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (keepsLeadingParents) parts.push(part);
  }
  return parts.join('/');
}

function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

/** @type {(notation: Notation) => object} */
module.exports = function pathsIn({ sep, delimiter, unify, rootOf, fold }) {
  const native = (path) => (sep === '/' ? path : path.replaceAll('/', sep));
  const unified = (path, name = 'path') => unify(validate.string(path, name));
  const isRooted = (root) => root.endsWith('/') || root.startsWith('//');
  const anchor = (root) => (root.startsWith('//') && !root.endsWith('/') ? `${root}/` : root);

  /** Where the root ends, and where the last part starts and ends. */
  function locate(path) {
    const text = unified(path);
    const rootEnd = rootOf(text).length;
    let end = text.length;
    while (end > rootEnd && text[end - 1] === '/') end--;
    return { rootEnd, start: Math.max(rootEnd, text.lastIndexOf('/', end - 1) + 1), end };
  }

  function normalize(path) {
    const text = unified(path);
    const root = rootOf(text);
    const rest = simplify(text.slice(root.length), !isRooted(root)) || (isRooted(root) ? '' : '.');
    return native(anchor(root) + rest + (rest && text.endsWith('/') ? '/' : ''));
  }

  function resolve(...paths) {
    let drive = '';
    let rest = '';
    let isComplete = false;
    for (let index = paths.length - 1; index >= -1; index--) {
      const path = index < 0 ? require('process').cwd() : paths[index];
      const text = typeof path === 'string' ? unify(path) : unified(path, `paths[${index}]`);
      const root = rootOf(text);
      const device = root.endsWith('/') ? root.slice(0, -1) : root;
      if (drive && device && fold(device) !== fold(drive)) continue;
      drive ||= device;
      if (!isComplete) rest = text.slice(root.length) + (rest && `/${rest}`);
      isComplete ||= isRooted(root);
      if (isComplete && (drive || sep === '/')) break;
    }
    return native(`${drive}/${simplify(rest, false)}`);
  }

  function relative(from, to) {
    const partsOf = (path) => unify(resolve(path)).split('/').filter(Boolean);
    const source = partsOf(validate.string(from, 'from'));
    const target = partsOf(validate.string(to, 'to'));
    let shared = 0;
    while (shared < source.length && fold(source[shared]) === fold(target[shared] ?? '')) shared++;
    if (shared === 0 && rootOf(unify(resolve(to))) !== '/') return resolve(to);
    return [...source.slice(shared).map(() => '..'), ...target.slice(shared)].join(sep);
  }

  function basename(path, suffix) {
    const { start, end } = locate(path);
    const base = path.slice(start, end);
    if (suffix === undefined || validate.string(suffix, 'suffix') === '') return base;
    if (suffix === path) return '';
    return base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
  }

  function parse(path) {
    const { rootEnd, start, end } = locate(path);
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = path.slice(0, Math.max(rootEnd, start - 1));
    return {
      root: path.slice(0, rootEnd),
      dir,
      base,
      ext,
      name: base.slice(0, base.length - ext.length),
    };
  }

  function format(parts) {
    const { root = '', dir, base, name, ext } = validate.object(parts, 'pathObject');
    const file = base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
    return !dir || dir === root ? root + file : dir + sep + file;
  }

  return {
    resolve,
    normalize,
    isAbsolute: (path) => isRooted(rootOf(unified(path))),
    join: (...paths) => normalize(paths.filter((path) => validate.string(path, 'path')).join(sep)),
    relative,
    toNamespacedPath(path) {
      const isOnDrive = sep !== '/' && typeof path === 'string' && /^[a-z]:/i.test(path);
      return isOnDrive ? `\\\\?\\${resolve(path)}` : path;
    },
    dirname(path) {
      const { rootEnd, start } = locate(path);
      if (sep === '/' && rootEnd === 1 && start === 2) return '//';
      return path.slice(0, Math.max(rootEnd, start - 1)) || '.';
    },
    basename,
    extname: (path) => extensionOf(basename(path)),
    format,
    parse,
    matchesGlob: (path, pattern) =>
      require('internal/fs/glob').matches(unified(path), unified(pattern, 'pattern')),
    sep,
    delimiter,
  };
};
