// Shows the report's data. Strings from the program only ever become text nodes.
'use strict';

/**
 * @typedef {[file: number, line: number, column: number] | null} Link
 * @typedef {{ name: string, at: Link, own: number[], total: number, deopts: number, listings: string[][] }} Routine
 * @typedef {{ time: number, kind: string, function?: number, reason?: string, at?: Link, took?: number }} Moment
 * @typedef {{ at: Link, function: string, access: string, state: string, runs: number | null, shapes: string[] }} Site
 * @typedef {Node | string | null | undefined | false} Child
 */

/**
 * @type {{
 *   title: string, duration: number, buckets: number[][], functions: Routine[], moments: Moment[], caches: Site[],
 *   findings: { text: string, site: Link, origin: Link }[],
 *   files: { name: string, text: string | null, samples: [line: number, count: number][] }[],
 *   shapes: [parent: number | null, label: string, at: Link, isDeprecated: boolean][],
 * }}
 */
const data = JSON.parse(document.getElementById('data').textContent);

const KINDS = ['interpreter', 'baseline', 'mid', 'top', 'runtime', 'compiling', 'collecting', 'waiting'];
const COLOURS = ['#d55e00', '#e69f00', '#56b4e9', '#009e73', '#8c8fd0', '#cc79a7', '#6b7785', '#c9cfd6'];
const ROWS_AT_ONCE = 200;
const LINES_AT_ONCE = 240;
const MOST_CHARACTERS_IN_A_LINE = 400;

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const totals = KINDS.map((_, kind) => sum(data.buckets.map((bucket) => bucket[kind])));
/** @type {(samples: number) => string} */
const share = (samples) => `${((100 * samples) / Math.max(sum(totals), 1)).toFixed(1)}%`;

/** @type {(tag: string, properties: object, ...children: (Child | Child[])[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

/** @type {(tag: string, attributes: object, text?: string) => SVGElement} */
function figure(tag, attributes, text = '') {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

/** @type {(text: string) => HTMLElement} */
const heading = (text) => element('h2', {}, text);
/** @type {(text: string) => HTMLElement} */
const remark = (text) => element('p', { className: 'faint' }, text);
/** @type {(at: Link) => string} */
const position = (at) => (at ? `${data.files[at[0]].name}:${at[1]}:${at[2]}` : '');
/** @type {(at: Link, text?: string) => Child} */
const link = (at, text = position(at)) => at && element('a', { href: `#source/${at[0]}/${at[1]}` }, text);
/** @type {(number: number) => string} */
const nameOf = (number) => data.functions[number].name || '(anonymous)';
/** @type {(number: number) => HTMLElement} */
const functionLink = (number) => element('a', { href: `#code/${number}` }, nameOf(number));

/**
 * A table that grows on request. With `textOf`, it has a box that filters it.
 * @template T
 * @param {string[]} headings A leading `#` marks a column of numbers.
 * @param {T[]} items
 * @param {(item: T) => (Child | Child[])[]} cellsOf
 * @param {(item: T) => string} [textOf]
 * @returns {HTMLElement}
 */
function table(headings, items, cellsOf, textOf) {
  const cell = (tag, index, content) => element(tag, { className: headings[index][0] === '#' ? 'number' : '' }, content);
  const body = element('tbody', { className: 'rows' });
  const more = element('button', { onclick: grow });
  let shown = items;
  function grow() {
    for (const item of shown.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)) {
      body.append(element('tr', {}, cellsOf(item).map((content, index) => cell('td', index, content))));
    }
    more.hidden = body.rows.length === shown.length;
    more.textContent = `Show more (${shown.length - body.rows.length} left)`;
  }
  function filter({ target }) {
    shown = items.filter((item) => textOf(item).toLowerCase().includes(target.value.toLowerCase()));
    body.replaceChildren();
    grow();
  }
  grow();
  const head = element('tr', {}, headings.map((text, index) => cell('th', index, text.replace('#', ''))));
  const box = textOf && element('input', { type: 'search', placeholder: 'Filter', ariaLabel: 'Filter', oninput: filter });
  return element('div', {}, box, element('table', {}, element('thead', {}, head), body), more);
}

const ranked = [...data.functions.keys()]
  .filter((number) => data.functions[number].total + data.functions[number].deopts > 0)
  .sort((first, second) => sum(data.functions[second].own) - sum(data.functions[first].own));

/** @type {(numbers: number[], isFiltered: boolean) => HTMLElement} */
function functionTable(numbers, isFiltered) {
  const most = Math.max(sum(data.functions[ranked[0]]?.own ?? []), 1);
  const part = (samples, kind) =>
    samples > 0 &&
    element('span', { title: `${KINDS[kind]}: ${share(samples)}`, style: `width: ${(100 * samples) / most}%; background: ${COLOURS[kind]}` });
  const cells = (number) => {
    const { own, total, deopts, at } = data.functions[number];
    const bar = element('div', { className: 'bar' }, own.map(part));
    return [share(sum(own)), share(total), bar, functionLink(number), link(at) ?? 'built in', deopts > 0 && `${deopts}`];
  };
  const text = (number) => `${nameOf(number)} ${position(data.functions[number].at)}`;
  return table(['#self', '#total', 'by tier', 'function', 'place', '#deopts'], numbers, cells, isFiltered ? text : undefined);
}

/** @returns {HTMLElement} */
function legend() {
  const swatch = (kind) => element('i', { className: 'swatch', style: `background: ${COLOURS[kind]}` });
  const entries = KINDS.map((name, kind) => totals[kind] > 0 && element('span', {}, swatch(kind), `${name} ${share(totals[kind])}`));
  return element('p', { className: 'legend' }, entries);
}

/** @type {(moment: Moment) => string} */
const describe = ({ kind, reason, took }) =>
  took === undefined ? (reason ?? `compiled for the ${kind} tier`) : `${kind} collection, ${took.toFixed(2)} ms`;

/** @returns {SVGElement} */
function chart() {
  const [left, width, height, laneHeight] = [80, 1120, 70, 15];
  const lanes = { baseline: COLOURS[1], mid: COLOURS[2], top: COLOURS[3], deopt: '#d1242f', minor: COLOURS[6], major: COLOURS[6] };
  const names = Object.keys(lanes);
  const bottom = height + 8 + laneHeight * names.length;
  const svg = figure('svg', { viewBox: `0 0 ${left + width + 30} ${bottom + 16}`, role: 'img', 'aria-label': 'Timeline' });
  const step = width / data.buckets.length;
  svg.append(figure('text', { x: 0, y: height / 2 }, 'time spent'));
  data.buckets.forEach((bucket, index) => {
    let y = height;
    bucket.forEach((samples, kind) => {
      if (samples === 0) return;
      const size = (height * samples) / sum(bucket);
      y -= size;
      svg.append(figure('rect', { x: left + index * step, y, width: step + 0.4, height: size, fill: COLOURS[kind] }));
    });
  });
  const laneTop = (kind) => height + 8 + laneHeight * names.indexOf(kind);
  for (const kind of names) svg.append(figure('text', { x: 0, y: laneTop(kind) + 10 }, kind.replace(/m..or/, '$& GC')));
  // One mark for each lane and column is enough, however many events there are.
  const drawn = new Set();
  for (const moment of data.moments) {
    const x = Math.round(left + (width * moment.time) / data.duration);
    if (drawn.size === drawn.add(`${moment.kind} ${x}`).size) continue;
    const length = Math.max(1.5, (width * (moment.took ?? 0)) / data.duration);
    const mark = figure('rect', { x, y: laneTop(moment.kind), width: length, height: laneHeight - 4, fill: lanes[moment.kind] });
    const subject = moment.function === undefined ? '' : `${nameOf(moment.function)}: `;
    mark.append(figure('title', {}, `${moment.time.toFixed(1)} ms, ${subject}${describe(moment)}`));
    svg.append(mark);
  }
  for (let tick = 0; tick <= 5; tick++) {
    const place = { x: left + (width * tick) / 5, y: bottom + 12, 'text-anchor': 'middle' };
    svg.append(figure('text', place, `${Math.round((data.duration * tick) / 5)} ms`));
  }
  return svg;
}

/** @type {(count: number) => Child[]} */
function findings(count) {
  const show = ({ text, site, origin }) =>
    element('div', { className: 'finding' }, element('pre', {}, text), link(site, 'Go to the site'), link(origin, 'Go to the origin'));
  return data.findings.length === 0 ? [remark('Nothing slow to explain.')] : data.findings.slice(0, count).map(show);
}

/** @type {(file: number) => Map<number, [className: string, text: string][]>} */
function notesByLine(file) {
  const notes = new Map();
  const add = (at, className, text) => {
    if (at?.[0] !== file) return;
    const line = notes.get(at[1]) ?? notes.set(at[1], []).get(at[1]);
    if (line.length < 8 && !line.some((note) => note[1] === text)) line.push([className, text]);
  };
  for (const { text, site, origin } of data.findings) {
    add(site, 'warning', `site of ${text.split('\n')[0]}`);
    add(origin, 'warning', `origin of ${text.split('\n')[0]}`);
  }
  for (const { at, reason } of data.moments) add(at, 'warning', `deopt: ${reason}`);
  for (const { at, state, access } of data.caches) if (state !== 'monomorphic') add(at, state, `${state} ${access}`);
  return notes;
}

/** @type {(file?: number, chosen?: number) => Child[]} */
function source(file = 0, chosen = undefined) {
  if (!data.files[file]) return [remark('No script ran.')];
  const { text, samples } = data.files[file];
  const options = data.files.map(({ name }, index) => element('option', { selected: index === file }, name));
  const picker = element('select', { ariaLabel: 'File', onchange: () => (location.hash = `source/${picker.selectedIndex}`) }, options);
  if (text === null) return [heading('Source'), picker, remark('The page has no room for this file.')];

  const hottest = samples.toSorted((first, second) => second[1] - first[1]).slice(0, 8);
  const centre = chosen ?? hottest[0]?.[0] ?? 1;
  const [lines, counts, notes] = [text.split(/\r\n|[\n\r\u2028\u2029]/), new Map(samples), notesByLine(file)];
  const first = Math.max(1, centre - LINES_AT_ONCE / 2);
  const row = (line, index) => {
    const [number, count] = [first + index, counts.get(first + index) ?? 0];
    const heat = count > 0 ? `background: rgb(230 159 0 / ${10 + (40 * count) / hottest[0][1]}%)` : '';
    const clipped = line.length > MOST_CHARACTERS_IN_A_LINE ? `${line.slice(0, MOST_CHARACTERS_IN_A_LINE)}…` : line;
    const remarks = (notes.get(number) ?? []).map(([kind, note]) => element('div', { className: `note ${kind}` }, `▲ ${note}`));
    return element(
      'tr',
      { className: number === centre ? 'chosen' : '', style: heat },
      element('td', { className: 'number faint' }, `${number}`),
      element('td', { className: 'number' }, count > 0 && share(count)),
      element('td', { className: 'text' }, clipped, remarks),
    );
  };
  const jump = (line, label) => element('p', {}, link([file, line, 1], label));
  return [
    heading('Source'),
    picker,
    element('p', { className: 'finding' }, hottest.map(([line, count]) => link([file, line, 1], `line ${line} (${share(count)})`))),
    first > 1 && jump(Math.max(1, centre - LINES_AT_ONCE), 'Earlier lines'),
    element('table', { className: 'source' }, lines.slice(first - 1, first - 1 + LINES_AT_ONCE).map(row)),
    first + LINES_AT_ONCE <= lines.length && jump(first + 1.5 * LINES_AT_ONCE, 'Later lines'),
  ];
}

/** @returns {Child[]} */
function shapeTree() {
  const children = data.shapes.map(() => []);
  const sizes = data.shapes.map(() => 1);
  const isInProgram = data.shapes.map(([, , at]) => at !== null);
  const roots = [];
  // A shape comes after its parent.
  for (let number = data.shapes.length - 1; number >= 0; number--) {
    const [parent] = data.shapes[number];
    if (!isInProgram[number]) continue;
    (parent === null ? roots : children[parent]).push(number);
    if (parent !== null) [sizes[parent], isInProgram[parent]] = [sizes[parent] + sizes[number], true];
  }
  const list = (numbers) => {
    const sorted = numbers.toSorted((first, second) => sizes[second] - sizes[first] || first - second);
    const rest = sorted.slice(ROWS_AT_ONCE);
    const more = element('button', { onclick: () => more.replaceWith(...list(rest)) }, `Show more (${rest.length} left)`);
    return [...sorted.slice(0, ROWS_AT_ONCE).map(branch), ...(rest.length > 0 ? [more] : [])];
  };
  // A chain of shapes without a fork takes one line.
  function branch(start) {
    const chain = [start];
    while (children[chain.at(-1)].length === 1 && chain.length < 12) chain.push(children[chain.at(-1)][0]);
    const step = (number, index) => {
      const [, label, at, isDeprecated] = data.shapes[number];
      const name = element(isDeprecated ? 's' : 'span', { title: position(at) }, link(at, label) ?? label);
      return element('code', {}, index > 0 && ' → ', name);
    };
    const line = [...chain.map(step), element('span', { className: 'faint' }, ` ${sizes[start]} shapes, from ${position(data.shapes[start][2]) || 'a builtin'}`)];
    const next = children[chain.at(-1)];
    if (next.length === 0) return element('div', { className: 'leaf' }, line);
    const details = element('details', {}, element('summary', {}, line));
    details.addEventListener('toggle', () => details.append(element('div', { className: 'children' }, list(next))), { once: true });
    return details;
  }
  const help = 'Each step adds a property or changes how the object is stored, and links to the line that first took it. Deprecated shapes are struck out.';
  return [heading('Shape transitions'), remark(help), ...list(roots)];
}

/** @type {(number?: number, chosen?: number) => Child[]} */
function code(number = ranked[0], chosen = 0) {
  if (!data.functions[number]) return [remark('No function ran for long enough.')];
  const { listings, at } = data.functions[number];
  const listed = [...data.functions.keys()].filter((other) => data.functions[other].listings.length > 0);
  listed.sort((first, second) => sum(data.functions[second].own) - sum(data.functions[first].own));
  const option = (other) => element('option', { value: other, selected: other === number }, `${nameOf(other)} ${position(data.functions[other].at)}`);
  const picker = element('select', { ariaLabel: 'Function', onchange: () => (location.hash = `code/${picker.value}`) }, listed.map(option));
  const button = ([name], index) =>
    element('button', { ariaPressed: `${index === chosen}`, onclick: () => (location.hash = `code/${number}/${index}`) }, name);
  return [
    element('h2', {}, `${nameOf(number)} `, link(at)),
    picker,
    element('div', {}, listings.map(button)),
    listings[chosen] ? element('pre', {}, listings[chosen][1]) : remark(`Only the ${listed.length} costliest functions have their code here.`),
  ];
}

/** @type {Record<string, (...numbers: number[]) => Child[]>} */
const pages = {
  overview: () => [legend(), chart(), heading('Costliest finding'), ...findings(1), heading('Costliest functions'), functionTable(ranked.slice(0, 8), false)],
  findings: () => [heading('Findings'), ...findings(Infinity)],
  functions: () => [legend(), functionTable(ranked, true)],
  timeline() {
    const subject = (moment) => moment.function !== undefined && functionLink(moment.function);
    const cells = (moment) => [moment.time.toFixed(1), moment.kind, subject(moment), describe(moment), link(moment.at)];
    const text = (moment) => `${moment.kind} ${describe(moment)} ${data.functions[moment.function]?.name ?? ''}`;
    return [legend(), chart(), table(['#ms', 'event', 'function', 'what', 'place'], data.moments, cells, text)];
  },
  source,
  caches() {
    const cells = (site) => [
      element('span', { className: site.state, style: 'white-space: nowrap' }, site.state),
      site.runs?.toLocaleString('en'),
      [element('code', {}, site.access), element('div', { className: 'faint' }, site.function)],
      link(site.at),
      site.shapes.map((shape) => element('div', {}, element('code', {}, shape))),
    ];
    const text = (site) => `${site.state} ${site.access} ${site.function} ${position(site.at)}`;
    return [heading('Inline caches'), table(['state', '#slow runs', 'access', 'place', 'shapes met'], data.caches, cells, text)];
  },
  shapes: shapeTree,
  code,
};

/** @returns {void} */
function show() {
  const [wanted, ...numbers] = location.hash.slice(1).split('/');
  const page = Object.hasOwn(pages, wanted) ? wanted : 'overview';
  const tab = (name) => element('a', { href: `#${name}`, ariaCurrent: name === page ? 'page' : null }, name[0].toUpperCase() + name.slice(1));
  document.querySelector('nav').replaceChildren(...Object.keys(pages).map(tab));
  document.querySelector('main').replaceChildren(...pages[page](...numbers.map(Number)).filter(Boolean));
  const chosen = document.querySelector('.chosen');
  if (chosen) chosen.scrollIntoView({ block: 'center' });
  else scrollTo(0, 0);
}

document.querySelector('h1').textContent = `${data.title}: ${Math.round(data.duration)} ms, ${sum(totals)} samples`;
addEventListener('hashchange', show);
show();
