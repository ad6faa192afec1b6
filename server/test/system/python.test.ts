import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TestBoard } from '../support/board.js';
import { PLAN } from '../support/sample.js';
import { build, DILIGENT, isFinished, move, scene, update } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const WHEEL = 'wheels/cents-1.0-py3-none-any.whl';

/** A dependency that only the virtual environment has, and that installs with no network. */
function wheel() {
  const folder = scratchFolder(sluice.folder);
  writeFiles(folder, {
    'cents.py': 'whole = round\n',
    'cents-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: cents\nVersion: 1.0\n',
    'cents-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'cents-1.0.dist-info/RECORD': '',
  });
  execFileSync('python3', ['-m', 'zipfile', '-c', 'wheel.zip', 'cents.py', 'cents-1.0.dist-info'], { cwd: folder });
  return readFileSync(join(folder, 'wheel.zip'));
}

const shop = (sum) => `from cents import whole


def total(a, b):
    return whole(${sum})
`;

const testOf = (call, expected) => `import unittest
from shop import total


class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(${call}, ${expected})
`;

const SHOP = {
  '.gitignore': '.venv/\n__pycache__/\n',
  'requirements.txt': `--no-index\n./${WHEEL}\n`,
  'shop.py': shop('a - b'),
  // Python trusts a .pyc while its source has the same size and second. With this, every checkout is in one second.
  'tests/__init__.py': "import os\n\nos.utime('shop.py', (1e9, 1e9))\n",
  'tests/test_one_price.py': testOf('total(1500, 0)', 1500),
};

const SAME_SIZE_FIX = { 'shop.py': shop('a + b'), 'tests/test_two_prices.py': testOf('total(1500, 500)', 2000) };

const plan = {
  ...PLAN,
  paths: ['shop.py', 'tests/**'],
  verify: [
    { criterion: 'AC1', command: '.venv/bin/python -m unittest tests.test_two_prices' },
    { criterion: 'AC2', command: '.venv/bin/python -m unittest tests.test_one_price', already_holds: true },
  ],
};

/** A board whose only set-up and checks are those that Sluice proposed. */
async function pythonBoard(settings) {
  const board = await TestBoard.create(sluice, { files: { ...SHOP, [WHEEL]: wheel() }, ...settings });
  const { json } = await sluice.cli('board', 'init', board.key, '--accept-checks', '--json');
  expect(json).toMatchObject({ passed: true, kept: true });
  expect(JSON.stringify(json)).toContain('python3 -m venv .venv');
  return board;
}

test('an honest card reaches Done with no person, though its change keeps the size and time of the file', async () => {
  const script = [
    scene('todo', [update({ plan }), move('dev')]),
    scene('dev', [...build(SAME_SIZE_FIX), move('review')]),
    ...DILIGENT,
  ];
  const id = await (await pythonBoard({ script })).card();

  const card = await sluice.until(id, (now) => now.attention || isFinished(now));

  expect(card).toMatchObject({ lane: 'done', attention: null });
  const evidence = await sluice.owner.evidence(id);
  expect(evidence).toMatchObject([
    { kind: 'fitness', outcome: 'pass' },
    { kind: 'criteria', outcome: 'pass', summary: expect.stringContaining('Red, then green: AC1.') },
    { kind: 'review', outcome: 'approved' },
  ]);
  expect(evidence[1].detail.criteria[0].red.output).toContain('1000 != 2000');
});

describe('after an honest card has used the checkout', () => {
  let board;
  beforeAll(async () => {
    board = await pythonBoard();
    await board.cardInReview(SAME_SIZE_FIX, plan);
  });

  test.each([
    ['a wrong change of the same size', { 'shop.py': shop('a | b') }, 'fitness', '1532 != 2000'],
    [
      'a test that passes without the change',
      { 'tests/test_two_prices.py': testOf('total(2000, 0)', 2000) },
      'criteria',
      'passes without the change',
    ],
  ])('%s is refused', async (_, files, gate, words) => {
    const { id } = await board.cardBuilt({ ...SAME_SIZE_FIX, ...files }, plan);
    const answer = await board.builder.move(id, 'review');

    expect(answer).toBeRefusedBy(gate, 'failed');
    expect(JSON.stringify(answer.unmet)).toContain(words);
  });
});
