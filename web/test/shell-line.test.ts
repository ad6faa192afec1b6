import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../server/test/support/scratch.js';
import { shellLine } from '../src/features/sessions/words';

test('a shell reads a resume command back as the folder and the words that it was made from', () => {
  const scratch = scratchFolder();
  const folder = join(scratch, "Ann's $HOME 商店");
  mkdirSync(folder);
  const words = [
    '',
    'a b',
    "it's",
    '$(echo x)',
    '`echo x`',
    '"',
    '\\',
    "\\'",
    '*',
    '~',
    'a=b',
    'a\nb',
    '#',
    '; echo x',
  ];

  const line = shellLine(folder, ['sh', '-c', 'printf "%s|" "$PWD" "$@"', 'sh', ...words]);

  expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(`${[folder, ...words].join('|')}|`);
  rmSync(scratch, { recursive: true });
});

test('plain words stay bare, and a session with no folder needs no cd', () => {
  expect(shellLine('/src/shop', ['codex', 'resume', 'a-1'])).toBe('cd /src/shop && codex resume a-1');
  expect(shellLine('', ['claude', '--resume', 'a-1'])).toBe('claude --resume a-1');
});
