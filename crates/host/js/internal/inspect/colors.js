// Terminal colours, and which of them each kind of value gets.

const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
});

['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].forEach((name, index) => {
  const bright = index === 0 ? 'gray' : `${name}Bright`;
  const background = (color) => `bg${color[0].toUpperCase()}${color.slice(1)}`;
  colors[name] = [30 + index, 39];
  colors[background(name)] = [40 + index, 49];
  colors[bright] = [90 + index, 39];
  colors[background(bright)] = [100 + index, 49];
});

for (const [alias, name] of Object.entries({
  grey: 'gray',
  blackBright: 'gray',
  bgGrey: 'bgGray',
  bgBlackBright: 'bgGray',
  faint: 'dim',
  crossedout: 'strikethrough',
  strikeThrough: 'strikethrough',
  crossedOut: 'strikethrough',
  conceal: 'hidden',
  swapColors: 'inverse',
  doubleUnderline: 'doubleunderline',
})) {
  Object.defineProperty(colors, alias, { value: colors[name], writable: true, configurable: true });
}

const styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
  module: 'underline',
});

module.exports = { colors, styles };
