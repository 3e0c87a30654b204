// Turns what a terminal sends into `keypress` events.

const { StringDecoder } = require('string_decoder');

const decoding = new WeakSet();

// oxlint-disable-next-line no-control-regex
const SEQUENCE = /\x1b\x1b?(?:\[\[?(\d*)(?:;(\d+))?([~A-Za-z])|O([A-Za-z]))|\x1b?[^]/gu;
const BY_LETTER = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
  Z: 'tab',
};
const BY_NUMBER = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  15: 'f5',
  17: 'f6',
  18: 'f7',
  19: 'f8',
  20: 'f9',
  21: 'f10',
  23: 'f11',
  24: 'f12',
  200: 'paste-start',
  201: 'paste-end',
};
const BY_CHARACTER = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};

function keyOf([sequence, number, modifiers = 1, mark, letter = mark]) {
  if (letter) {
    const bits = modifiers - 1;
    const name = letter === '~' ? BY_NUMBER[number] : BY_LETTER[letter];
    const code = mark ? `[${letter === '~' ? number : ''}${letter}` : `O${letter}`;
    return {
      sequence,
      name,
      ctrl: Boolean(bits & 4),
      meta: Boolean(bits & 10),
      shift: Boolean(bits & 1) || letter === 'Z',
      code,
    };
  }
  const meta = sequence[0] === '\x1b';
  const character = meta && sequence.length > 1 ? sequence.slice(1) : sequence;
  const ctrl = character <= '\x1a' && !(character in BY_CHARACTER);
  const plain = ctrl ? String.fromCharCode(character.charCodeAt(0) + 0x60) : character;
  const name =
    BY_CHARACTER[character] ?? (/^[a-z\d]$/i.test(plain) ? plain.toLowerCase() : undefined);
  return { sequence, name, ctrl, meta, shift: /^[A-Z]$/.test(character) };
}

/** @type {(stream: object) => void} */
module.exports = function emitKeypressEvents(stream) {
  if (decoding.has(stream)) return;
  decoding.add(stream);
  const decoder = new StringDecoder();
  const onData = (chunk) => {
    if (stream.listenerCount('keypress') === 0)
      return void stream.off('data', onData).on('newListener', onListener);
    for (const match of decoder.write(chunk).matchAll(SEQUENCE)) {
      stream.emit('keypress', match[0][0] === '\x1b' ? undefined : match[0], keyOf(match));
    }
  };
  const onListener = (name) =>
    name === 'keypress' && stream.on('data', onData).off('newListener', onListener);
  stream.on('newListener', onListener);
  if (stream.listenerCount('keypress') > 0) onListener('keypress');
};
