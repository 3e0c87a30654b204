// The control sequences that move a terminal's cursor. Each function takes a stream first and a
// callback last, and gives what `write` gives.

const CSI = '\x1b[';

function send(stream, text, callback) {
  if (stream && text) return stream.write(text, callback);
  if (callback) require('internal/loop/ticks').nextTick(callback, null);
  return true;
}

const step = (count, back, forward) =>
  count ? CSI + Math.abs(count) + (count < 0 ? back : forward) : '';

module.exports = {
  /** @type {(stream: object, x: number, y?: number | Function, callback?: Function) => boolean} */
  cursorTo(stream, x, y, callback) {
    const text = typeof y === 'number' ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`;
    return send(stream, typeof x === 'number' && text, typeof y === 'function' ? y : callback);
  },

  /** @type {(stream: object, dx: number, dy: number, callback?: Function) => boolean} */
  moveCursor: (stream, dx, dy, callback) =>
    send(stream, step(dx, 'D', 'C') + step(dy, 'A', 'B'), callback),

  /** @type {(stream: object, direction: number, callback?: Function) => boolean} */
  clearLine: (stream, direction, callback) =>
    send(stream, CSI + ['1K', '2K', '0K'][Math.sign(direction || 0) + 1], callback),

  /** @type {(stream: object, callback?: Function) => boolean} */
  clearScreenDown: (stream, callback) => send(stream, `${CSI}0J`, callback),
};
