import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { folder, pageTest, textOf, warpsim } from './browser.js';

// 4 warps: each loads 8 sectors, stores 4, and reads a column of the tile in 32 wavefronts.
writeFileSync(
  join(folder, 'tile.warp'),
  `const int PAD = 0;
launch grid(1), block(128);
float in[256], out[128];
__shared__ float tile[32][32 + PAD];
out[tid] = in[2 * tid];
tile[lane][0]; // </script><img src="x" onerror="alert(1)">
`,
);
const TILE = ['run', 'tile.warp', '--gpu', 'v100', '--duration', '1us'];

const tab = (page, name) => page.getByRole('tab', { name, exact: true });
const linkFrom = (page, ends) => page.locator('.link', { has: page.locator('title', { hasText: ends }) });

pageTest('each view of the chart relabels its links', async (open) => {
  const page = await open(TILE);
  const labels = {
    Size: ['8 req', '1.50 KiB'],
    Bandwidth: ['8 M/s', '1.54 GB/s'],
    'Load Size': ['4 req', '1 KiB'],
    'Store Size': ['4 req', '512 B'],
  };
  for (const [view, [requests, bytes]] of Object.entries(labels)) {
    await tab(page, view).click();
    assert.equal(
      (await linkFrom(page, 'Kernel to Global').locator('.amount').textContent()).replace('.00', ''),
      requests,
    );
    assert.equal(await linkFrom(page, 'Global to L1').locator('.amount').textContent(), bytes);
  }
});

pageTest('the keyboard reaches a link, its source lines and their warp', async (open) => {
  const page = await open(TILE);
  await linkFrom(page, 'Global to L1').focus();
  await page.keyboard.press('Enter');
  assert.match(
    await textOf(page, '#chart-detail'),
    /5 in\[2 \* tid\] global load 1 KiB 5 out\[tid\] global store 512 B/,
  );
  await page.locator('#chart-detail button').first().press('Enter');
  assert.match(await textOf(page, '#warp'), /32 lanes in 8 sectors of 2 lines/);
  await page.getByRole('button', { name: 'Draw a warp of 6' }).press('Space');
  assert.match(await textOf(page, '#warp'), /32 lanes in 32 wavefronts/);
});

pageTest('a node says what it is', async (open) => {
  const page = await open(TILE);
  await page.locator('.node', { hasText: /^Logical space: each thread/ }).click();
  assert.match(await textOf(page, '#chart-detail'), /^Local Logical space/);
});

pageTest('the arrow keys walk every tab of figures', async (open) => {
  const page = await open(TILE);
  const expected = [
    /Total Per Warp Per Second .*Replay Overhead Global loads requests 4 1 4/,
    /Actual sectors 32 8 32/,
    /no requests/,
    /no requests/,
    /Actual wavefronts 128 32 128/,
    /no requests/,
    /L2 cache read 1 KiB 256 B/,
    /Device memory read 1 KiB .* in global 4 1 KiB/,
  ];
  await tab(page, 'Overview').focus();
  for (const text of expected) {
    assert.match(await textOf(page, '#tables [role=tabpanel]'), text);
    await page.keyboard.press('ArrowRight');
  }
});

pageTest('advice quotes what a change gains, and leads to its line', async (open) => {
  const page = await open(TILE);
  assert.match(await textOf(page, '#advice'), /Pad tile to \[32\]\[33\]: shared load wavefronts 128 → 4/);
  await page.getByRole('button', { name: 'Draw a warp of 5' }).click();
  await page.locator('#advice').getByRole('button', { name: 'Line 6' }).click();
  assert.match(await textOf(page, '#warp'), /32 wavefronts/);
});

// The teaching GPU's L1 has 2 ways: three lines of one set, read twice, always miss.
writeFileSync(
  join(folder, 'thrash.warp'),
  `launch grid(1), block(32);
float a[3][1024];
for (int i = 0; i < 6; ++i) a[i % 3][lane];
a[2][lane];
`,
);
const THRASH = ['run', 'thrash.warp', '--gpu', 'teaching'];

pageTest('misses are classed, with their evictions and a curve', async (open) => {
  const page = await open(THRASH);
  assert.match(await textOf(page, '#misses'), /all reads 4 12 0 12 .* line 3 0 12 0 12 .* Missed Again a a 4 3/);
  assert.equal(await page.locator('#misses .plot .current').count(), 1);
  await page.locator('#misses').getByRole('tab', { name: 'L2' }).click();
  assert.match(await textOf(page, '#misses'), /all reads 12 12 0 0/);
});

pageTest('the stepper goes forward and back, plays and pauses', async (open) => {
  const page = await open(THRASH);
  await page.clock.install();
  const press = (name) => page.locator('#steps').getByRole('button', { name }).press('Enter');
  const sectorsInL1 = (style) => page.locator('#steps .cache').first().locator(`.cell.${style}`).count();
  assert.equal(await sectorsInL1('wasted'), 4);
  await press('Forward');
  await press('Forward');
  assert.match(await textOf(page, '#steps'), /3 of 7\. .* Evicted: a\+0/);
  await press('Back');
  assert.match(await textOf(page, '#step-sentence'), /^2 of 7/);
  assert.equal(await sectorsInL1('used'), 4);

  await page.clock.pauseAt(Date.now() + 60_000);
  await press('Play');
  await page.clock.runFor(2000);
  await press('Pause');
  await page.clock.runFor(60_000);
  assert.match(await textOf(page, '#step-sentence'), /^4 of 7/);
  await press('Play');
  await page.clock.runFor(60_000);
  assert.match(await textOf(page, '#steps'), /Play Forward 7 of 7/);
  assert.equal(await sectorsInL1('hit'), 4);
});

pageTest('the stepper stops drawing a line that a full pool gives up', async (open) => {
  writeFileSync(
    join(folder, 'five.warp'),
    'launch grid(1), block(32); float a[160]; for (int i = 0; i < 5; ++i) a[32 * i];',
  );
  const fourLines = ['--set', 'l1.pooled=true', '--set', 'l1.reserved=512'];
  const page = await open(['run', 'five.warp', '--gpu', 'teaching', ...fourLines, '--steps', '5']);
  await page.getByLabel('Step', { exact: true }).fill('5');
  assert.match(await textOf(page, '#step-sentence'), /gives up a\+/);
  assert.equal(await page.locator('#steps .cache').first().locator('text', { hasText: 'a+' }).count(), 4);
});

pageTest('source text stays text', async (open) => {
  const page = await open(TILE);
  assert.match(await textOf(page, '#source'), /6 4 16 KiB 15.5 KiB tile\[lane\]\[0\]; \/\/ <\/script><img src="x"/);
  assert.equal(await page.locator('img').count(), 0);
});

pageTest('the chart exports as an SVG file that stands alone', async (open) => {
  const page = await open(TILE);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export SVG').click()]);
  for (const text of [readFileSync(await download.path(), 'utf8'), warpsim(...TILE, '--format', 'svg')]) {
    const parts = await page.evaluate((source) => {
      const file = new DOMParser().parseFromString(source, 'image/svg+xml');
      return ['parsererror', 'style', '.node'].map((selector) => file.querySelectorAll(selector).length);
    }, text);
    assert.deepEqual(parts, [0, 1, 17]);
  }
});

pageTest('it follows the dark setting, and its button overrides that', async (open) => {
  const page = await open(TILE, { colorScheme: 'dark' });
  const paper = () => page.locator('.chart .paper').evaluate((rect) => getComputedStyle(rect).fill);
  assert.equal(await paper(), 'rgb(23, 28, 36)');
  await page.locator('#theme').click();
  assert.equal(await paper(), 'rgb(255, 255, 255)');
});

pageTest('a narrow screen never scrolls the whole page sideways', async (open) => {
  const page = await open(['run', 'tile.warp', '--gpu', 'k40'], { viewport: { width: 360, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

pageTest('one of 500 launches can be found and opened', async (open) => {
  const launch = (index) => `kernel step${index} grid=1,1,1 block=32,1,1
site 0 load global width=4
block 0
warp 0
  @0 0x10000 stride=${4 * (index % 9)}
`;
  const launches = Array.from({ length: 500 }, (_, index) => launch(index));
  writeFileSync(join(folder, 'many.txt'), `warpsim-trace 1\n${launches.join('')}`);
  const page = await open(['run', 'many.txt', '--gpu', 'k40']);
  assert.equal(await page.locator('#launches tbody tr').count(), 500);
  await page.getByLabel('Find a kernel').fill('step417');
  await page.locator('#launches tbody button').click();
  assert.equal(await textOf(page, '#summary h2'), '418. step417');
  assert.equal(await page.locator('.chart').count(), 1);
});

pageTest('a sweep plots a line for each GPU and rings the best point', async (open) => {
  const page = await open([
    'sweep',
    'tile.warp',
    '-D',
    'PAD=0..3',
    '--gpu',
    'k40,v100',
    '--metrics',
    'shared_load_transactions',
    '--minimize',
    'shared_load_transactions',
  ]);
  assert.equal(await page.locator('.plot polyline').count(), 2);
  assert.equal(await page.locator('.plot .current').count(), 1);
  await tab(page, 'gpu').click();
  assert.equal(await page.locator('.plot polyline').count(), 4);
});

pageTest('a diff shows before against after', async (open) => {
  warpsim('run', 'tile.warp', '-o', 'a.json');
  warpsim('run', 'tile.warp', '-D', 'PAD=1', '-o', 'b.json');
  assert.match(
    await textOf(await open(['diff', 'a.json', 'b.json']), 'main'),
    /Shared wavefronts 128 4 -96.9%, better/,
  );
});

pageTest('a validation plots simulated against measured', async (open) => {
  writeFileSync(
    join(folder, 'profile.csv'),
    `"Device","Kernel","Invocations","Metric Name","Metric Description","Min","Max","Avg"
"Tesla V100-SXM2-16GB (0)","tile",1,"gld_transactions","",32,32,32
"Tesla V100-SXM2-16GB (0)","tile",1,"gst_transactions","",99,99,99
`,
  );
  const page = await open(['validate', 'tile.warp', '--counters', 'profile.csv']);
  assert.deepEqual(await page.locator('.plot circle title').allTextContents(), [
    'tile, gst_transactions: measured 99, simulated 16',
    'tile, gld_transactions: measured 32, simulated 32',
  ]);
  await page.locator('details table').waitFor();
  assert.match(await textOf(page, 'details'), /gld_transactions 32 32 0.0% equal/);
});

pageTest('no table is cut off in a window of 1000 pixels', async (open) => {
  const pattern = fileURLToPath(new URL('../../traces/patterns/transpose_tiled.warp', import.meta.url));
  const page = await open(['run', pattern], { viewport: { width: 1000, height: 800 } });
  const cutOff = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.innerText);
  for (const name of ['Overview', 'Global', 'Shared', 'Caches', 'Buffers']) {
    await tab(page, name).click();
    assert.deepEqual(await page.locator('.scroll').evaluateAll(cutOff), [], name);
  }
});
