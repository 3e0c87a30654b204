const fs = require('fs');
const os = require('os');
const path = require('path');
const { pipeline } = require('stream/promises');
const { pathToFileURL } = require('url');
const { promisify } = require('util');

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'upshift-'));
process.chdir(home);
process.on('exit', () => fs.rmSync(home, { recursive: true }));

function attempt(run) {
  try {
    console.log(run());
  } catch (error) {
    console.log(error.code, error.errno, error.syscall, error.path, error.message);
  }
}

console.log(fs.mkdirSync('a/b/c', { recursive: true }).endsWith('a'), fs.mkdirSync('a/b', { recursive: true }));
fs.writeFileSync('a/one.txt', 'héllo\n');
fs.appendFileSync(pathToFileURL('a/one.txt'), Buffer.from('more'));
fs.writeFileSync(Buffer.from('a/b/two.js'), '6869', { encoding: 'hex', mode: 0o600 });
fs.symlinkSync('one.txt', 'a/link');
fs.utimesSync('a/one.txt', 1, new Date(2500));
const stats = fs.statSync('a/link');
console.log(fs.readFileSync('a/link', 'utf8'), fs.readFileSync('a/b/two.js'), stats.size, stats.mtime, stats.isFile(), fs.lstatSync('a/link').isSymbolicLink());
console.log(fs.statSync('a/b/two.js').mode.toString(8), fs.statSync('a/one.txt', { bigint: true }).mtimeNs, fs.statSync('none', { throwIfNoEntry: false }));
console.log(fs.readdirSync('a'), fs.readdirSync('a', { recursive: true }).sort(), fs.readlinkSync('a/link'), path.basename(fs.realpathSync('a/link')));
console.log(fs.readdirSync('a', { withFileTypes: true }).map((entry) => [entry.name, entry.parentPath, entry.isDirectory()]));
fs.cpSync('a', 'copy', { recursive: true, filter: (from) => !from.endsWith('link') });
console.log(fs.globSync('**/*.{js,txt}').sort(), fs.globSync('*/b/', { exclude: ['copy/**'] }), fs.existsSync('copy/link'), fs.existsSync({}));

const descriptor = fs.openSync('raw', 'w+');
const target = Buffer.alloc(4);
console.log(fs.writeSync(descriptor, 'abcdef'), fs.writeSync(descriptor, Buffer.from('XY'), 1, 1, 0), fs.readSync(descriptor, target, 1, 3, 0), target);
fs.ftruncateSync(descriptor, 2);
fs.closeSync(descriptor);
fs.copyFileSync('raw', 'raw');
console.log(fs.readFileSync('raw', 'latin1'));

attempt(() => fs.readFileSync('none'));
attempt(() => fs.readFileSync('a'));
attempt(() => fs.mkdirSync('a'));
attempt(() => fs.mkdirSync('raw/x', { recursive: true }));
attempt(() => fs.rmdirSync('a'));
attempt(() => fs.readdirSync('raw'));
attempt(() => fs.renameSync('none', 'other'));
attempt(() => fs.writeFileSync('raw', '', { flag: 'wx' }));
attempt(() => fs.copyFileSync('a/one.txt', 'raw', fs.constants.COPYFILE_EXCL));
attempt(() => fs.closeSync(999));
attempt(() => fs.rmSync('none'));
attempt(() => fs.readFileSync());
attempt(() => fs.readFileSync('a\0'));
attempt(() => fs.writeFileSync('raw', 5));
attempt(() => fs.readFile('raw'));

async function later() {
  console.log(await promisify(fs.readFile)('raw', 'utf8'), await promisify(fs.stat)('none').catch((error) => error.code));
  await fs.promises.writeFile('pieces', ['a', 'b\r\n', Buffer.from('c')]);
  const handle = await fs.promises.open('pieces', 'r+');
  console.log(await handle.read(Buffer.alloc(2), 0, 2, 1), await handle.write('A', 0), (await handle.stat()).size);
  console.log(await Array.fromAsync(handle.readLines()));
  await handle.close();
  console.log(await handle.stat().catch((error) => error.code), await fs.promises.rm('a').catch((error) => error.code));
  console.log((await Array.fromAsync(await fs.promises.opendir('copy'), (entry) => entry.name)).sort());

  const [input, output] = [fs.createReadStream('a/one.txt', { start: 1, end: 4, highWaterMark: 3 }), fs.createWriteStream('out')];
  const events = [];
  for (const name of ['open', 'ready', 'data', 'end', 'close']) input.on(name, () => events.push(name));
  await pipeline(input, output);
  console.log(events, fs.readFileSync('out', 'utf8'), output.bytesWritten, output.closed);
  fs.createReadStream('none').on('error', (error) => console.log(error.message)).on('close', () => console.log('closed'));
}
later();
