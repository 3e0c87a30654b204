// The methods of `Buffer` that read and write numbers.

const validate = require('internal/validate');

const errors = () => require('internal/errors');
const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

function checkOffset(buffer, offset, size) {
  if (typeof offset === 'number' && buffer[offset] !== undefined && offset + size <= buffer.length)
    return;
  refuseOffset(buffer, offset, size);
}

function refuseOffset(buffer, offset, size) {
  if (Math.floor(validate.number(offset, 'offset')) !== offset) {
    throw errors().outOfRange('offset', 'an integer', offset);
  }
  if (buffer.length < size) throw errors().outOfBounds();
  throw errors().outOfRange('offset', `>= 0 and <= ${buffer.length - size}`, offset);
}

function checkRange(value, least, most, size) {
  if (value < least || value > most) refuseValue(value, least, most, size);
}

function refuseValue(value, least, most, size) {
  const n = typeof least === 'bigint' ? 'n' : '';
  const power = `2${n} ** ${8 * size - Number(least < 0)}${n}`;
  const wide = `>= ${least < 0 ? `-(${power})` : `0${n}`} and < ${power}`;
  throw errors().outOfRange('value', size > 4 ? wide : `>= ${least} and <= ${most}`, value);
}

function integers(size, isSigned, isLittle) {
  const limit = 2 ** (8 * size);
  const [least, most] = isSigned ? [-limit / 2, limit / 2 - 1] : [0, limit - 1];
  const [top, step] = isLittle ? [size - 1, -1] : [0, 1];
  function read(offset = 0) {
    checkOffset(this, offset, size);
    let value = 0;
    for (let index = 0; index < size; index++)
      value = value * 256 + this[offset + top + step * index];
    return value > most ? value - limit : value;
  }
  function write(value, offset = 0) {
    const number = +value;
    checkRange(number, least, most, size);
    checkOffset(this, offset, size);
    let rest = Math.trunc(number);
    for (let index = size - 1; index >= 0; index--) {
      this[offset + top + step * index] = rest;
      rest = Math.floor(rest / 256);
    }
    return offset + size;
  }
  return [read, write];
}

/** The same for one, two or four bytes, which need neither a loop nor more than 32 bits. */
function words(size, isSigned, isLittle) {
  const limit = 2 ** (8 * size);
  const least = isSigned ? -limit / 2 : 0;
  const most = least + limit - 1;
  const spare = 32 - 8 * size;
  const low = isLittle ? 0 : size - 1;
  const step = isLittle ? 1 : -1;
  function read(offset = 0) {
    checkOffset(this, offset, size);
    const at = offset + low;
    let word = this[at];
    if (size > 1) word |= this[at + step] << 8;
    if (size > 2) word |= (this[at + 2 * step] << 16) | (this[at + 3 * step] << 24);
    return isSigned ? (word << spare) >> spare : word >>> 0;
  }
  function write(value, offset = 0) {
    const word = +value;
    checkRange(word, least, most, size);
    checkOffset(this, offset, size);
    const at = offset + low;
    this[at] = word;
    if (size > 1) this[at + step] = word >> 8;
    if (size > 2) {
      this[at + 2 * step] = word >> 16;
      this[at + 3 * step] = word >> 24;
    }
    return offset + size;
  }
  return [read, write];
}

function throughView(type, size, isLittle, check) {
  const [get, set] = [DataView.prototype[`get${type}`], DataView.prototype[`set${type}`]];
  function read(offset = 0) {
    checkOffset(this, offset, size);
    for (let index = 0; index < size; index++) scratchBytes[index] = this[offset + index];
    return get.call(scratch, 0, isLittle);
  }
  function write(value, offset = 0) {
    check?.(value);
    set.call(scratch, 0, value, isLittle);
    checkOffset(this, offset, size);
    for (let index = 0; index < size; index++) this[offset + index] = scratchBytes[index];
    return offset + size;
  }
  return [read, write];
}

function anySize(isSigned, isLittle) {
  const made = [];
  const ofSize = (size, offset) => {
    validate.number(offset, 'offset');
    if (!Number.isInteger(validate.number(size, 'byteLength')) || size < 1 || size > 6) {
      throw errors().outOfRange('byteLength', '>= 1 and <= 6', size);
    }
    return (made[size] ??= integers(size, isSigned, isLittle));
  };
  function read(offset, size) {
    return ofSize(size, offset)[0].call(this, offset);
  }
  function write(value, offset, size) {
    return ofSize(size, offset)[1].call(this, value, offset);
  }
  return [read, write];
}

function add(name, pair) {
  for (const spelling of [name, name.replace('UInt', 'Uint')]) {
    [exports[`read${spelling}`], exports[`write${spelling}`]] = pair;
  }
}

for (const [kind, isSigned] of [
  ['Int', true],
  ['UInt', false],
]) {
  const [least, most] = isSigned ? [-(2n ** 63n), 2n ** 63n - 1n] : [0n, 2n ** 64n - 1n];
  const check = (value) => checkRange(value, least, most, 8);
  add(`${kind}8`, words(1, isSigned, true));
  for (const [order, isLittle] of [
    ['LE', true],
    ['BE', false],
  ]) {
    add(kind + order, anySize(isSigned, isLittle));
    add(`${kind}16${order}`, words(2, isSigned, isLittle));
    add(`${kind}32${order}`, words(4, isSigned, isLittle));
    add(
      `Big${kind}64${order}`,
      throughView(isSigned ? 'BigInt64' : 'BigUint64', 8, isLittle, check),
    );
  }
}
for (const [order, isLittle] of [
  ['LE', true],
  ['BE', false],
]) {
  add(`Float${order}`, throughView('Float32', 4, isLittle));
  add(`Double${order}`, throughView('Float64', 8, isLittle));
}

for (const size of [2, 4, 8]) {
  exports[`swap${8 * size}`] = function () {
    if (this.length % size !== 0) {
      const message = `Buffer size must be a multiple of ${8 * size}-bits`;
      throw errors().coded(RangeError, 'ERR_INVALID_BUFFER_SIZE', message);
    }
    for (let start = 0; start < this.length; start += size) {
      for (let low = start, high = start + size - 1; low < high; low++, high--) {
        const byte = this[low];
        this[low] = this[high];
        this[high] = byte;
      }
    }
    return this;
  };
}
