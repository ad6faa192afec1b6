import { pipeline } from 'node:stream/promises';
import { InvalidArgumentError, type Command } from 'commander';
import { query } from '../client.js';
import { inertJson, output } from '../output.js';

interface Filter {
  card?: string;
  since?: string;
}

interface Page {
  entries: object[];
  next: string | null;
}

const PAGE = `query ($key: String!, $card: String, $since: String, $after: String) {
  result: audit(boardId: $key, cardId: $card, since: $since, after: $after) {
    entries { id at card run decision by rule person act why kind title mcp command paths }
    next
  }
}`;

const UNIT_MS = new Map(Object.entries({ m: 60_000, h: 3_600_000, d: 86_400_000 }));

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description("print every decision on agents' permission requests, as JSONL (with --json, as one array)")
    .argument('<key>', 'the board')
    .option('--card <id>', 'only this card')
    .option('--since <time>', 'as in 12h, 7d, 2027-01-31 or 2027-01-31T18:00, in local time', timeOf)
    .action(printAudit);
}

function timeOf(text: string): string {
  const [, count, unit = ''] = /^(\d{1,4})([mhd])$/.exec(text) ?? [];
  const [, day, time = 'T00:00'] = /^(\d{4}-\d\d-\d\d)(T.+)?$/.exec(text) ?? [];
  const date = new Date(day ? day + time : Date.now() - Number(count) * (UNIT_MS.get(unit) ?? NaN));
  if (Number.isNaN(date.getTime())) throw new InvalidArgumentError('Write it as 12h, 2027-01-31 or 2027-01-31T18:00.');
  return date.toISOString();
}

async function printAudit(key: string, filter: Filter): Promise<void> {
  const read = (after?: string) => query<Page>(PAGE, { key, ...filter, after });
  const first = await read();
  await pipeline(textOf(first, read), process.stdout, { end: false }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  });
}

async function* textOf(first: Page, read: (after: string) => Promise<Page>): AsyncIterable<string> {
  if (output.json) yield '[';
  for (let page: Page | null = first; page; page = page.next ? await read(page.next) : null) {
    const lines = page.entries.map((entry) => `${inertJson(entry)}\n`);
    if (output.json) yield (page === first || lines.length === 0 ? '' : ',') + lines.join(',');
    else yield lines.join('');
  }
  if (output.json) yield ']\n';
}
