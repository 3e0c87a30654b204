// Run by `cargo xtask readers`, with the path of upshift, in a folder that has the packages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { CPUProfileDataModel } from '@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js';
import { chromium } from 'playwright-core';
import { parseV8Log } from 'v8-deopt-parser';

/** @type {(program: string, ...words: string[]) => string} */
const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
/** @type {(...flags: string[]) => string} */
const upshift = (...flags) => run(process.argv[2], '--predictable', ...flags, 'program.js');
/** @type {(path: string) => any} */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

const browser = await chromium.launch({
  executablePath: run('which', 'chromium').trim(),
  args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
});
after(() => browser.close());

/** @type {(path: string) => Promise<{ page: import('playwright-core').Page, errors: Error[] }>} */
async function open(path) {
  const [page, errors] = [await browser.newPage({ offline: true }), []];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(pathToFileURL(resolve(path)).href);
  return { page, errors };
}

test('node --prof-process names the hot function', () => {
  upshift('--prof', '--logfile=prof.log');
  const hottest = run('node', '--prof-process', 'prof.log').split('[JavaScript]:')[1].split('\n')[2];
  assert.match(hottest, /[*+]hotFunction .*program\.js:7:/);
});

test("DevTools' importer reads the .cpuprofile", () => {
  upshift('--cpu-prof', '--cpu-prof-name=run.cpuprofile');
  const model = new CPUProfileDataModel(readJson('run.cpuprofile'));
  const hot = model.nodes().find((node) => node.functionName === 'hotFunction');
  assert.equal(hot.lineNumber, 6);
  assert.ok(hot.total > model.total / 2);
});

test('CPUpro reads the tiers and the deoptimisations in the log', async () => {
  upshift('--prof', '--log-ic', '--log-maps', '--log-deopt', '--logfile=all.log');
  const { page, errors } = await open('node_modules/cpupro/build/app.html');
  const chooser = page.waitForEvent('filechooser');
  await page.getByText('Open file').first().click();
  await (await chooser).setFiles('all.log');
  await page.getByText('hotFunction').first().click();
  await page.getByText('wrong map').first().waitFor({ state: 'attached' });
  assert.deepEqual(errors, []);
});

test("v8-deopt-parser finds the same cache in our log as in Node's", async () => {
  for (const program of ['node', process.argv[2]]) {
    run(program, '--log-ic', '--log-maps', '--log-code', '--no-logfile-per-isolate', 'program.js');
    // It dates from before V8 gave these lines a time, and before there were four tiers.
    const log = readFileSync('v8.log', 'utf8').replace(/^(\w+IC,\w+),\d+/gm, '$1').replace(/,o?[\^+*]'?$/gm, ',*');
    const site = (await parseV8Log(log)).ics.find(({ file, line }) => file.endsWith('program.js') && line === 4);
    const changes = site.updates.map(({ key, newState }) => `${key} ${newState}`);
    assert.deepEqual([site.column, ...changes.slice(0, 2)], [14, 'width monomorphic', 'width polymorphic']);
  }
});

/**
 * The types in a value by their paths, with every index and number as one step.
 * @type {(value: any, path?: string, found?: Map<string, string>) => Map<string, string>}
 */
function fieldsOf(value, path = '', found = new Map()) {
  found.set(path, Array.isArray(value) ? 'array' : typeof value);
  for (const [key, inner] of typeof value === 'object' ? Object.entries(value) : []) {
    const step = path === '.phases' ? inner.type : key.replace(/^-?\d+$/, '#');
    fieldsOf(inner, `${path}.${step}`, found);
  }
  return found;
}

test("the graphs for Turbolizer have the fields of Node's own", () => {
  const graphs = () => readdirSync('.').filter((name) => name.startsWith('turbo-'));
  const fields = (program, flag) => {
    for (const name of graphs()) rmSync(name);
    run(program, flag, '--trace-turbo', '--trace-turbo-filter=hotFunction', 'program.js');
    return new Map(graphs().flatMap((name) => (name.endsWith('.json') ? [...fieldsOf(readJson(name))] : [])));
  };
  const [theirs, ours] = [fields('node', '--no-concurrent-recompilation'), fields(process.argv[2], '--predictable')];
  for (const [path, type] of ours) assert.equal(type, theirs.get(path), path);
  // We have no sea of nodes to come from, and no phases of instructions.
  const isLeftOut = /^\.phases\.(graph|schedule|sequence|instructions)|\.origin|blockIdToOffset\.#/;
  assert.deepEqual([...theirs.keys()].filter((path) => !ours.has(path) && !isLeftOut.test(path)), []);
});

test('the report shows every tab, and source as text', async () => {
  upshift('--report=report.html');
  const { page, errors } = await open('report.html');
  const tabs = {
    Findings: 'slow[',
    Functions: 'hotFunction',
    Timeline: 'wrong map',
    Source: '</script><img src=x',
    Caches: '{<img src=x>, width}',
    Shapes: 'Object',
    Code: 'Bytecode length',
    Overview: 'Costliest',
  };
  for (const [tab, text] of Object.entries(tabs)) {
    await page.locator('nav').getByText(tab).click();
    await page.locator('main', { hasText: text }).waitFor();
    assert.equal(await page.locator('img').count(), 0);
  }
  assert.deepEqual(errors, []);
});
