// What is known of a file: `Stats`, and the `Dirent` of a folder's entry.

const constants = require('internal/fs/constants');

const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
const KINDS = {
  isFile: constants.S_IFREG,
  isDirectory: constants.S_IFDIR,
  isSymbolicLink: constants.S_IFLNK,
  isBlockDevice: constants.S_IFBLK,
  isCharacterDevice: constants.S_IFCHR,
  isFIFO: constants.S_IFIFO,
  isSocket: constants.S_IFSOCK,
};

function addKindTests(Class, modeOf) {
  for (const [name, bits] of Object.entries(KINDS)) {
    Class.prototype[name] = function () {
      return (modeOf(this) & constants.S_IFMT) === bits;
    };
  }
}

function setCounts(stats, fields) {
  stats.dev = fields[0];
  stats.mode = fields[1];
  stats.nlink = fields[2];
  stats.uid = fields[3];
  stats.gid = fields[4];
  stats.rdev = fields[5];
  stats.blksize = fields[6];
  stats.ino = fields[7];
  stats.size = fields[8];
  stats.blocks = fields[9];
}

/**
 * @constructor
 * @param {number[]} [fields] Ten counts, and then four times as seconds and nanoseconds.
 */
function Stats(fields = []) {
  setCounts(this, fields);
  this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
  this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
  this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
  this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
}

class BigIntStats {
  /** @param {bigint[]} fields */
  constructor(fields) {
    setCounts(this, fields);
    const times = TIMES.map(
      (_, index) => fields[10 + 2 * index] * 1_000_000_000n + fields[11 + 2 * index],
    );
    TIMES.forEach((name, index) => (this[`${name}Ms`] = times[index] / 1_000_000n));
    TIMES.forEach((name, index) => (this[`${name}Ns`] = times[index]));
  }
}

for (const Class of [Stats, BigIntStats]) {
  addKindTests(Class, (stats) => Number(stats.mode));
  for (const name of TIMES) {
    const keep = (stats, value) =>
      Object.defineProperty(stats, name, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      })[name];
    Object.defineProperty(Class.prototype, name, {
      get() {
        return keep(this, new Date(Math.round(Number(this[`${name}Ms`]))));
      },
      set(value) {
        keep(this, value);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

class Dirent {
  #mode;

  /** @type {(name: string | Buffer, mode: number, parentPath: string) => Dirent} */
  constructor(name, mode, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this.#mode = mode;
  }

  static {
    addKindTests(this, (entry) => entry.#mode);
  }
}

/** @type {(fields: (number | bigint)[], asBigInts?: boolean) => Stats | BigIntStats} */
const statsFrom = (fields, asBigInts) =>
  asBigInts ? new BigIntStats(fields.map(BigInt)) : new Stats(fields.map(Number));

module.exports = { Dirent, Stats, statsFrom };
