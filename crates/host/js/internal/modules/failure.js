// Words what the resolver has refused.

const { coded } = require('internal/errors');

const MESSAGES = {
  ERR_PACKAGE_PATH_NOT_EXPORTED: (subpath, file) =>
    subpath === '.'
      ? `No "exports" main defined in ${file}`
      : `Package subpath '${subpath}' is not defined by "exports" in ${file}`,
  ERR_PACKAGE_IMPORT_NOT_DEFINED: (name, file) =>
    `Package import specifier "${name}" is not defined in package ${file}`,
  ERR_INVALID_MODULE_SPECIFIER: (name, file) =>
    `Invalid module "${name}" request is not a valid match for the package config ${file}`,
  ERR_INVALID_PACKAGE_TARGET: (target, file) =>
    `Invalid "exports" target "${target}" defined in the package config ${file}`,
  ERR_INVALID_PACKAGE_CONFIG: (reason, file) => `Invalid package config ${file}. ${reason}`.trim(),
};
const TYPE_ERRORS = ['ERR_PACKAGE_IMPORT_NOT_DEFINED', 'ERR_INVALID_MODULE_SPECIFIER'];

/** @type {(code: string, particulars: [string, string], importer?: string) => Error} */
module.exports = function failure(code, [subject, file], importer) {
  const message = MESSAGES[code](subject, file) + (importer ? ` imported from ${importer}` : '');
  return coded(TYPE_ERRORS.includes(code) ? TypeError : Error, code, message);
};
