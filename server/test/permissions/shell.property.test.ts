import fc from 'fast-check';
import { EVERYTHING, verdictOn } from './judged.js';

const RUNS = { seed: 4, numRuns: 150 };

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Each keeps a command's effect, and adds only what the host allows by default. */
const DISGUISES = [
  (line) => `pwd && ${line}`,
  (line) => `${line} || pwd`,
  (line) => `pwd\n${line}`,
  (line) => `pwd | { ${line}; }`,
  (line) => `( ${line} ) 2>/dev/null`,
  (line) => `if pwd; then ${line}; fi`,
  (line) => `while pwd; do ${line}; done`,
  (line) => `case a in a) ${line};; esac`,
  (line) => `f() { ${line}; }`,
  (line) => `cat <<< "$( ${line} )"`,
  (line) => `CI=\${a:-$( ${line} )}`,
  (line) => `sh -c ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `/usr/bin/env CI=1 nice -n 5 bash -euo pipefail -c ${quoted(line)}`,
];

const disguise = fc
  .array(fc.constantFrom(...DISGUISES), { maxLength: 4 })
  .map((layers) => (line) => layers.reduce((inner, layer) => layer(inner), line));

test('however a command is nested, it gets the verdict that it gets alone', () => {
  const lines = fc.constantFrom('git push', 'cat ~/.ssh/key', 'make', 'npm test', 'npm publish', 'ls > /etc/a');
  const rules = { allow: ['run npm'], deny: ['run npm publish'] };
  fc.assert(
    fc.property(disguise, lines, (hide, line) => {
      expect(verdictOn('host', hide(line), rules)).toEqual(verdictOn('host', line, rules));
    }),
    RUNS,
  );
});

test('quoted text is never taken for a command', () => {
  const text = fc.array(fc.constantFrom('git push', ';', '\n', '$(sudo a)', '`', '"', "'", '\\', '> .git', ' '));
  fc.assert(
    fc.property(text, (pieces) => {
      const message = pieces.join('');
      expect(verdictOn('sandbox', `git commit -m ${quoted(message)}`).effect).toBe('allow');
      expect(verdictOn('sandbox', `git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`).effect).toBe('allow');
    }),
    RUNS,
  );
});

test('any text gets a verdict, and a rule that denies never makes it milder', () => {
  const pieces = [...'\'"`$(){}[]<>|&;\\\n *~#=-', 'sh -c ', 'cd ', 'git ', 'env ', 'xargs ', '<<E\n', '..', '/', 'a'];
  const rank = (line, rules) => ['allow', 'ask', 'deny'].indexOf(verdictOn('host', line, rules).effect);
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' }), (line) => {
      expect(rank(line, { deny: ['run a', 'edit a'] })).toBeGreaterThanOrEqual(rank(line, {}));
      expect(rank(line, {})).toBeGreaterThanOrEqual(rank(line, EVERYTHING));
    }),
    { ...RUNS, numRuns: 400 },
  );
});
