export const JS = 'test/total.test.js';
export const PY = 'tests/test_total.py';
export const GO = 'total_test.go';
export const RS = 'src/lib.rs';
export const SH = 'tests/cli.sh';
export const SNAP = 'src/__snapshots__/view.test.js.snap';

export const TESTS = {
  [JS]: `import assert from 'node:assert';
import { total } from '../src/total.js';
const { tax } = require('../src/tax.js');

describe('total', () => {
  test('adds', (t) => {
    const sum = total([1, 2]);
    assert.equal(sum, 3);
    expect({ sum }).toEqual({ sum: 3 });
  });

  // Quotes and brackets in a pattern are not code.
  test.each([
    [1, 1],
    [2, 2],
  ])('keeps %d', (price, sum) => {
    expect(String(total([price]))).not.toMatch(/['({]/);
  });
});
`,
  [PY]: `import pytest
from shop import total


class TestTotal:
    def test_adds(self):
        """Two prices."""
        result = total([1, 2])
        assert result == 3


@pytest.mark.parametrize("price", [1, 2])
def test_keeps(price):
    assert total([price]) == price
`,
  [GO]: `package shop

import "testing"

func TestTotal(t *testing.T) {
	cases := []struct{ in, want int }{
		{1, 1},
	}
	for _, c := range cases {
		if got := Total(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}

func ExampleTotal() {
	Print(Total(1))
	// Output:
	// 1
}
`,
  [RS]: `pub fn first<'a>(words: &[&'a str]) -> &'a str {
    words[0]
}

#[cfg(test)]
mod tests {
    use super::first;

    #[test]
    fn takes_the_first() {
        assert_eq!(first(&["a", "b"]), "a");
    }
}
`,
  [SH]: `#!/bin/sh
set -eu
[ "$(./total 1 2)" = 3 ]
`,
  [SNAP]: 'exports[`view 1`] = `\n<p>\n  3\n</p>\n`;\n',
  'testdata/total.golden': 'total\n3\n',
  'test/cases.csv': '1,2,3\n',
  'test/cases.json': '[{ "in": 1, "out": 1 }]\n',
  'test/logo.png': '\uFFFDPNG\0',
  'tests/__init__.py': '',
  'test/README.md': 'How to run them.\n',
};
