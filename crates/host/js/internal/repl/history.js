// The lines of earlier sessions, newest first, after a line that names the format.

const fs = require('fs');
const process = require('process');

const HEADER = 'upshift history 1';

function ignoringFailure(run) {
  try {
    return run();
  } catch (error) {
    // A home folder that is missing or read-only must not stop the REPL.
    if (!error.syscall) throw error;
    return undefined;
  }
}

const path =
  process.env.UPSHIFT_REPL_HISTORY ??
  ignoringFailure(() => `${require('os').homedir()}/.upshift_history`) ??
  '';
const [header, ...lines] = (ignoringFailure(() => fs.readFileSync(path, 'utf8')) || HEADER).split(
  /\r?\n/,
);

/** @type {string[]} */
exports.lines = header === HEADER ? lines.filter(Boolean) : [];

/**
 * It leaves alone a file in any other format.
 * @type {(history: string[]) => void}
 */
exports.save = (history) => {
  if (header === HEADER)
    ignoringFailure(() =>
      fs.writeFileSync(path, [HEADER, ...history, ''].join('\n'), { mode: 0o600 }),
    );
};
