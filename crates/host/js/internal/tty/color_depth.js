const FORCED = { __proto__: null, '': 4, 1: 4, true: 4, 2: 8, 3: 24 };

/**
 * How many bits of colour the environment says that the terminal has.
 * @type {(env?: Record<string, string>) => 1 | 4 | 8 | 24}
 */
module.exports = function colorDepth(env = require('process').env) {
  if (env.FORCE_COLOR !== undefined) return FORCED[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === 'dumb') return 1;
  if (env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit') return 24;
  if (/-256/.test(env.TERM)) return 8;
  return env.COLORTERM || /^(?:xterm|screen|tmux|rxvt|vt\d|linux)|ansi|color/i.test(env.TERM)
    ? 4
    : 1;
};
