const { isUrl, pathOfObject, urlOf } = require('internal/file_url');
const validate = require('internal/validate');
const URL = require('internal/web/url');

const native = binding('url');
const legacy = () => require('internal/util/legacy_url');

function formatStandard(
  url,
  { fragment = true, search = true, auth = true, unicode = false } = {},
) {
  const copy = new URL(url);
  if (!fragment) copy.hash = '';
  if (!search) copy.search = '';
  if (!auth) copy.username = copy.password = '';
  return unicode
    ? copy.href.replace(copy.hostname, native.domainToUnicode(copy.hostname))
    : copy.href;
}

module.exports = require('internal/lazy')(
  {
    URL,
    URLPattern: require('internal/unsupported').unsupportedFunction('URLPattern'),

    /** @type {(url: string | URL) => string} */
    fileURLToPath(url) {
      if (typeof url !== 'string' && !isUrl(url))
        throw require('internal/errors').invalidType('path', ['string', 'URL'], url);
      return pathOfObject(typeof url === 'string' ? new URL(url) : url);
    },

    /** @type {(path: string) => URL} */
    pathToFileURL(path) {
      const absolute = require('path').resolve(validate.string(path, 'path'));
      return new URL(urlOf(path.endsWith('/') && absolute !== '/' ? `${absolute}/` : absolute));
    },

    /** @type {(domain: string) => string} */
    domainToASCII: (domain) => native.domainToAscii(`${domain}`),
    /** @type {(domain: string) => string} */
    domainToUnicode: (domain) => native.domainToUnicode(`${domain}`),

    /** @type {(url: URL) => object} */
    urlToHttpOptions(url) {
      const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
      const host = hostname.replace(/^\[(.*)\]$/, '$1');
      const options = {
        __proto__: null,
        protocol,
        hostname: host,
        hash,
        search,
        pathname,
        path: pathname + search,
        href,
      };
      if (port !== '') options.port = Number(port);
      if (username || password)
        options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
      return options;
    },

    /** @type {(url: URL | object | string, options?: object) => string} */
    format: (url, options) =>
      url instanceof URL ? formatStandard(url, options) : legacy().format(url),
    /** @type {(text: string, parsesQuery?: boolean, slashesStartHost?: boolean) => object} */
    parse: (text, parsesQuery, slashesStartHost) =>
      legacy().parse(text, parsesQuery, slashesStartHost),
    /** @type {(base: string, relative: string) => string} */
    resolve: (base, relative) => legacy().resolve(base, relative),
  },
  {
    URLSearchParams: () => require('internal/web/search_params').URLSearchParams,
    Url: () => legacy().Url,
  },
);
