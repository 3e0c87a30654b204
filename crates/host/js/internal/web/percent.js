// Percent-encoding as forms and query strings use it.

/**
 * Unlike `decodeURIComponent` it leaves a stray `%` alone, and replaces what is not UTF-8.
 * @type {(text: string) => string}
 */
const decodeLeniently = (text) =>
  text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    binding('text').decodeUtf8(Uint8Array.fromHex(run.replaceAll('%', ''))),
  );

/** @type {(text: string) => string} */
const decodeForm = (text) => decodeLeniently(text.replaceAll('+', ' '));

/** @type {(character: string) => string} */
const escapeAscii = (character) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** @type {(text: string) => string} */
const encodeForm = (text) =>
  encodeURIComponent(text)
    .replaceAll('%20', '+')
    .replace(/[!'()~]/g, escapeAscii);

module.exports = { decodeForm, decodeLeniently, encodeForm, escapeAscii };
