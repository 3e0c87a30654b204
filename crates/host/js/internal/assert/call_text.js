// The source of the call that failed, for the message of `assert.ok`.

const { pathOf } = require('internal/file_url');

function siteAbove(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  try {
    Object.assign(Error, { prepareStackTrace: (_, sites) => sites[0], stackTraceLimit: 1 });
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function sourceOf(name) {
  if (name === '[eval]') return binding('process').entry[1];
  const text = binding('fs').readText(
    name.startsWith('file:') ? pathOf(name.replace(/[?#].*/, '')) : name,
  );
  return typeof text === 'string' ? text : '';
}

/** @type {(callee: Function) => string | undefined} */
module.exports = function callText(callee) {
  const site = siteAbove(callee);
  const line =
    site?.getFileName?.() && sourceOf(site.getFileName()).split(/\r?\n/)[site.getLineNumber() - 1];
  if (!line) return undefined;
  let start = site.getColumnNumber() - 1;
  while (start > 0 && /[\w$.]/.test(line[start - 1])) start--;
  let depth = 0;
  for (const { 0: token, index } of line.slice(start).matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) return line.slice(start, start + index + 1);
  }
  return line.slice(start);
};
