// `DOMException`.

/** The names that have a number, which is their place here. */
const NUMBERED = [
  '',
  'IndexSize',
  'DOMStringSize',
  'HierarchyRequest',
  'WrongDocument',
  'InvalidCharacter',
  'NoDataAllowed',
  'NoModificationAllowed',
  'NotFound',
  'NotSupported',
  'InUseAttribute',
  'InvalidState',
  'Syntax',
  'InvalidModification',
  'Namespace',
  'InvalidAccess',
  'Validation',
  'TypeMismatch',
  'Security',
  'Network',
  'Abort',
  'URLMismatch',
  'QuotaExceeded',
  'Timeout',
  'InvalidNodeType',
  'DataClone',
];

class DOMException extends Error {
  #message;
  #name;

  /**
   * @param {string} [message]
   * @param {string | { name?: string, cause?: unknown }} [options]
   */
  constructor(message = '', options = 'Error') {
    const hasOptions = options !== null && typeof options === 'object';
    super(undefined, hasOptions ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${hasOptions ? (options.name ?? 'Error') : options}`;
    Error.captureStackTrace(this, new.target);
  }

  get name() {
    return this.#name;
  }

  get message() {
    return this.#message;
  }

  get code() {
    return Math.max(
      NUMBERED.findIndex((name) => `${name}Error` === this.#name),
      0,
    );
  }
}

NUMBERED.slice(1).forEach((name, index) => {
  const words = name
    .replace('InUse', 'Inuse')
    .replace('DOMString', 'Domstring')
    .replace('URL', 'Url');
  const constant = `${words.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase()}_ERR`;
  for (const holder of [DOMException, DOMException.prototype]) {
    Object.defineProperty(holder, constant, { value: index + 1, enumerable: true });
  }
});

module.exports = require('internal/web/interface')(DOMException);
