import { additionsTo, init, repositoryWith } from '../proposal/run-init.js';

const unittest = (expected) => `import unittest
from shop import total


class Total(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(total([1, 2]), ${expected})
`;
const SHOP = { 'shop.py': 'total = sum\n' };

test('a Python project and its Makefile are tried with the real tools', async () => {
  const repository = repositoryWith({
    ...SHOP,
    'tests/test_total.py': unittest(3),
    'requirements.txt': '',
    Makefile: 'test:\n\tpython3 -m unittest discover -s tests\nlint:\n\tpython3 -m py_compile shop.py\n',
  });
  const { code, stdout } = await init(repository);

  expect(stdout).toMatch(/PASS .* venv .*\n +PASS .* python_tests .*\n +PASS .* make lint\n\nThe trial passed/);
  expect(code).toBe(0);
  expect(additionsTo(repository)).toEqual(['.sluice/config.yaml', 'fitness/checks.md']);
});

test.each([
  ['a failing test', { 'tests/test_total.py': unittest(4) }, '3 != 4'],
  ['finding no tests', { 'tests/test_total.py': 'import unittest\n' }, 'Ran 0 tests'],
  ['a failing target that a folder hides', { Makefile: 'test:\n\ttest -f missing\n', 'test/a': '' }, 'test -f missing'],
])('%s fails the trial', async (_, files, printed) => {
  const { code, stdout } = await init(repositoryWith({ ...SHOP, ...files }));
  expect([code, stdout]).toEqual([1, expect.stringContaining(printed)]);
});
