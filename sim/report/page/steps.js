// The step-through: plays a launch's first requests, and draws the sets that they fill, hit and evict.
import { button, hint, html, legend, replace, section, svg, withCode } from './dom.js';
import { countOf } from './format.js';

const STEP_MILLISECONDS = 900;
const MOST_SETS = 8;
const LATEST_SETS = 5;
const MOST_WAYS = 8;
const WAY = { left: 92, width: 104, height: 42, sectors: 96 };

const isShared = (shape) => shape.name === 'L2';

function free(sets, { sm, freed }) {
  for (const { unit, ways } of sets.values()) {
    for (const [way, held] of ways) if (unit === sm && freed.includes(held.line)) ways.delete(way);
  }
}

/** The sets of one cache after a step: a Map from `unit:set` to {unit, set, ways, now}, least recently touched first. */
function setsAfter(steps, last, cache, shape) {
  const sets = new Map();
  steps.slice(0, last + 1).forEach((step, index) => {
    for (const lookup of step.lookups.filter((one) => one.cache === cache)) {
      const key = `${lookup.unit}:${lookup.set}`;
      const set = sets.get(key) ?? { unit: lookup.unit, set: lookup.set, ways: new Map(), now: [] };
      sets.delete(key);
      sets.set(key, set);
      for (const [way, held] of set.ways) if (held.line === lookup.line) set.ways.delete(way);
      if (lookup.way !== null) set.ways.set(lookup.way, lookup);
      if (index === last) set.now.push(lookup);
    }
    if (shape.name === 'L1' && step.freed.length > 0) free(sets, step);
  });
  return [...sets.values()];
}

/** All sets of a small cache, in place; of a large one, those touched last. */
function setsToDraw(shape, sets) {
  const unit = sets.at(-1)?.unit ?? 0;
  const empty = (set) => ({ unit, set, ways: new Map(), now: [] });
  if (shape.sets <= MOST_SETS) {
    return Array.from(
      { length: shape.sets },
      (_, set) => sets.find((one) => one.unit === unit && one.set === set) ?? empty(set),
    );
  }
  const latest = sets.filter((set) => isShared(shape) || set.unit === unit).reverse();
  return Array.from({ length: LATEST_SETS }, (_, index) => latest[index] ?? empty(null));
}

/** All ways of a narrow set, in place; of a wide one, those in use now and then the other filled ones. */
function waysToDraw(shape, { ways, now }) {
  if (shape.ways <= MOST_WAYS) return Array.from({ length: shape.ways }, (_, way) => ways.get(way));
  const filled = [...ways.values()]
    .sort((a, b) => now.includes(b) - now.includes(a))
    .slice(0, MOST_WAYS)
    .sort((a, b) => a.way - b.way);
  return Array.from({ length: MOST_WAYS }, (_, index) => filled[index]);
}

function drawWay(shape, held, current) {
  const sectors = shape.line_bytes / 32;
  const width = WAY.sectors / sectors;
  function styleOf(bit) {
    if (current && held.missed & bit) return 'wasted';
    if (current && held.wanted & bit) return 'hit';
    return held && held.present & bit ? 'used' : '';
  }
  const label = held?.line ?? '';
  return [
    svg(
      'text',
      { x: WAY.sectors / 2, y: 12 },
      label.length > 14 ? `…${label.slice(-13)}` : label,
      svg('title', {}, label),
    ),
    Array.from({ length: sectors }, (_, sector) =>
      svg('rect', { class: `cell ${styleOf(1 << sector)}`, x: sector * width, y: 17, width, height: 17 }),
    ),
    current &&
      svg('rect', { class: current.evicted ? 'current evicting' : 'current', y: 17, width: WAY.sectors, height: 17 }),
  ];
}

function drawCache(shape, allSets) {
  const sets = setsToDraw(shape, allSets);

  const rows = sets.map((set, row) =>
    svg(
      'g',
      { transform: `translate(${WAY.left} ${row * WAY.height})` },
      svg(
        'text',
        { class: 'axis end', x: -8, y: 30 },
        set.set !== null && `set ${isShared(shape) && shape.units > 1 ? `${set.unit}:` : ''}${set.set}`,
      ),
      waysToDraw(shape, set).map((held, column) =>
        svg(
          'g',
          { transform: `translate(${column * WAY.width} 0)` },
          drawWay(shape, held, set.now.includes(held) && held),
        ),
      ),
    ),
  );
  const evicted = allSets.flatMap(({ now }) => now.map((lookup) => lookup.evicted).filter(Boolean));
  const which = !isShared(shape) && shape.units > 1 ? `, number ${sets[0].unit}` : '';
  const part = shape.sets > MOST_SETS || shape.ways > MOST_WAYS ? '; those used last are drawn' : '';
  const height = sets.length * WAY.height;
  return html(
    'div',
    { class: 'cache' },
    html(
      'h3',
      {},
      `${shape.name}${which} `,
      html('span', { class: 'soft' }, `(${countOf(shape.sets, 'set')} of ${countOf(shape.ways, 'way')}${part})`),
    ),
    html(
      'div',
      { class: 'scroll' },
      svg(
        'svg',
        {
          class: 'drawing warp',
          viewBox: `0 0 ${WAY.left + MOST_WAYS * WAY.width} ${height}`,
          role: 'img',
          'aria-label': `Sets of ${shape.name}`,
        },
        rows,
      ),
    ),
    evicted.length > 0 && html('p', { class: 'bad' }, `Evicted: ${evicted.join(', ')}`),
  );
}

export function stepsSection({ steps, caches, complete }) {
  const sentence = html('p', { id: 'step-sentence', 'aria-live': 'polite' });
  const drawings = html('div');
  const slider = html('input', {
    type: 'range',
    min: 1,
    max: steps.length,
    'aria-label': 'Step',
    input: () => jump(slider.value - 1),
  });
  const play = button('Play', () => setPlaying(timer === null));
  let current = 0;
  let timer = null;

  function show(index) {
    current = Math.max(0, Math.min(index, steps.length - 1));
    slider.value = current + 1;
    replace(sentence, html('strong', {}, `${current + 1} of ${steps.length}. `), withCode(steps[current].sentence));
    replace(
      drawings,
      caches.map((shape, cache) => drawCache(shape, setsAfter(steps, current, cache, shape))),
    );
  }
  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && current === steps.length - 1) show(0);
    const advance = () => (current + 1 < steps.length && play.isConnected ? show(current + 1) : setPlaying(false));
    timer = playing ? setInterval(advance, STEP_MILLISECONDS) : null;
    play.textContent = playing ? 'Pause' : 'Play';
  }
  function jump(index) {
    setPlaying(false);
    show(index);
  }

  show(0);
  return section(
    'steps',
    'Step through',
    hint(
      `${complete ? 'All' : 'The first'} ${countOf(steps.length, 'request')}, from cold caches. Each box is a way, cut into its sectors.`,
    ),
    html(
      'div',
      { class: 'controls' },
      button('Back', () => jump(current - 1)),
      play,
      button('Forward', () => jump(current + 1)),
      slider,
    ),
    sentence,
    legend([
      ['held', 'used'],
      ['hit now', 'hit'],
      ['missed and filled now', 'wasted'],
      ['empty', 'paper'],
    ]),
    drawings,
  );
}
