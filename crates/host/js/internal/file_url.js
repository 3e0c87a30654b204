// Absolute paths as `file:` URLs, and back.

const coded = (...parts) => require('internal/errors').coded(...parts);

/** @type {(path: string) => string} */
exports.urlOf = (path) => {
  if (/^[\w./@+-]*$/.test(path)) return `file://${path}`;
  const escaped = encodeURI(path.toWellFormed());
  return `file://${escaped.replaceAll('?', '%3F').replaceAll('#', '%23').replaceAll('~', '%7E')}`;
};

/**
 * The URL has no query and no fragment.
 * @type {(url: string) => string}
 */
exports.pathOf = (url) => {
  if (!url.startsWith('file:///')) {
    const message = `File URL host must be "localhost" or empty on ${require('process').platform}`;
    throw coded(TypeError, 'ERR_INVALID_FILE_URL_HOST', message);
  }
  const path = url.slice('file://'.length);
  if (!path.includes('%')) return path;
  if (/%2f/i.test(path)) {
    const message = 'File URL path must not include encoded / characters';
    throw coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', message);
  }
  return decodeURIComponent(path);
};

/** @type {(value: unknown) => value is URL} */
exports.isUrl = (value) =>
  Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/** @type {(url: URL) => string} */
exports.pathOfObject = (url) => {
  if (url.protocol !== 'file:') {
    throw coded(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  }
  return exports.pathOf(`file://${url.hostname}${url.pathname}`);
};
