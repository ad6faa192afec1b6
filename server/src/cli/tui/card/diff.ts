import { diffOf } from '../../commands/card-diff.js';
import { verbatim, type Tone } from '../ui/line.js';
import { Sheet } from '../ui/sheet.js';
import type { Shell } from '../ui/shell.js';

const MOST_LINES = 10_000;
const TONES: Partial<Record<string, Tone>> = { '+': 'good', '-': 'bad', '@': 'focus', d: 'strong' };

export async function showDiff(shell: Shell, id: string, commit?: string): Promise<void> {
  const lines = (await diffOf(id, { commit })).text.split('\n');
  if (lines.length > MOST_LINES)
    lines.splice(MOST_LINES, Infinity, `… and ${lines.length - MOST_LINES} more lines: sluice card diff ${id}`);
  const text = (width: number) => lines.flatMap((line) => verbatim(line, width, TONES[line.charAt(0)]));
  shell.open(new Sheet(shell, { title: `The changes of ${id}`, text, isWide: true }));
}
