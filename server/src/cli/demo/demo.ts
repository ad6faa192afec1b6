import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { parse } from 'yaml';
import { SignInService } from '../../app/accounts/sign-in.service.js';
import { AgentsService } from '../../app/boards/agents.service.js';
import { BoardsService } from '../../app/boards/boards.service.js';
import { CardFeed, type CardChange } from '../../app/cards/card.feed.js';
import { CardSearch } from '../../app/cards/card.search.js';
import { CardStore } from '../../app/cards/card.store.js';
import { CardsService } from '../../app/cards/cards.service.js';
import { Config } from '../../infra/config/config.js';
import { shipped } from '../../infra/config/paths.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { git } from '../../infra/git/git.js';
import type { Actor } from '../../protocol/actor.js';
import { narrate } from '../../protocol/narration.js';
import { Refusal } from '../../protocol/refusal.js';
import { output } from '../output.js';

export const DEMO_BOARD = 'DEMO';
const AGENT = 'scripted-demo';

const INTRODUCTION = `
The demo's agent is scripted: no model is called. Its ACP session, MCP calls, commits, tests and gates are real.
Watch DEMO-2. It says that its tests pass, and they do not.
`;

/** Sets up the sample board and narrates it, until its cards are Done. With `mustFinish`, a stuck card is an error. */
export async function runDemo(app: INestApplicationContext, owner: Actor, { mustFinish }: { mustFinish: boolean }) {
  const feed = app.get(CardFeed);
  const { signal } = app.get(Shutdown);
  const listCards = async () => must(await app.get(CardSearch).search(owner, { boardId: DEMO_BOARD })).cards;

  output.say(INTRODUCTION);
  await ensureBoard(app, owner);
  const stopNarrating = feed.listen(DEMO_BOARD, tell);
  const samples = parse(readFileSync(shipped('demo/cards.yaml'), 'utf8')) as object[];
  for (const fields of samples.slice((await listCards()).length)) {
    must(await app.get(CardsService).create(owner, DEMO_BOARD, { fields }));
  }

  const finished = async () => {
    const cards = (await listCards()).slice(0, samples.length);
    const stuck = cards.find(({ attention }) => attention);
    if (stuck && mustFinish) throw new SetupError(`The demo did not finish. ${stuck.id}: ${stuck.attention?.message}`);
    if (cards.some(({ delivery }) => !delivery)) return undefined;
    const whole = await Promise.all(cards.map(({ id }) => app.get(CardStore).get(id)));
    return whole.every(({ run }) => !run) || undefined;
  };
  const isDone = await feed.until(DEMO_BOARD, finished, signal).finally(stopNarrating);
  if (!isDone) return;
  const board = app.get(Config).link(`/?board=${DEMO_BOARD}`);
  output.say(`\nAll ${samples.length} cards are Done, each with its proof: ${board}`);
  if (mustFinish) return;
  const { url } = must(await app.get(SignInService).createLink(owner, DEMO_BOARD));
  output.say(`If your browser is not signed in yet, open: ${url}`);
}

function tell({ card, events, actor }: CardChange): void {
  for (const event of events) {
    const claim = event.type === 'edited' ? event.sections.report?.summary : undefined;
    const line = typeof claim === 'string' ? `${actor.name} claims: "${claim}"` : narrate(event, actor);
    const isNews = event.type !== 'run_started' && event.type !== 'move_requested';
    const what = event.type === 'created' ? `"${card.title}" is in ${card.lane}.` : line;
    if (what && isNews) output.say(`${card.id}  ${event.type === 'request_refused' ? '✗ ' : ''}${what}`);
  }
}

async function ensureBoard(app: INestApplicationContext, owner: Actor): Promise<void> {
  // Added at every start, because it names this install's own files.
  const args = [shipped('server/dist/agent/scripted/main.js'), shipped('demo/script.yaml')];
  must(
    await app
      .get(AgentsService)
      .add(owner, { id: AGENT, name: 'Scripted demo agent', command: process.execPath, args }),
  );

  const boards = app.get(BoardsService);
  const repo = join(app.get(Config).home, 'demo-shop');
  const existing = await boards.open(owner, DEMO_BOARD);
  if (!(existing instanceof Refusal)) {
    if (existing.agent !== AGENT) throw new SetupError(`The board ${DEMO_BOARD} exists, and is not the demo's.`);
    return;
  }
  if (!existsSync(repo)) await createRepository(repo);
  // The script ships with Sluice, so the demo needs no sandbox and runs where there is none.
  must(await boards.create(owner, { key: DEMO_BOARD, repo, agent: AGENT, executor: 'host' }));
}

async function createRepository(repo: string): Promise<void> {
  const draft = `${repo}.new`;
  rmSync(draft, { recursive: true, force: true });
  cpSync(shipped('demo/shop'), draft, { recursive: true });
  const settings = [
    'user.name=Sluice demo',
    'user.email=demo@sluice.invalid',
    'commit.gpgsign=false',
    'core.hooksPath=/dev/null',
  ];
  await git(draft, 'init', '--initial-branch=main');
  await git(draft, 'add', '--verbose', '.');
  await git(draft, ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Add the shop');
  renameSync(draft, repo);
}

function must<T>(value: T | Refusal): T {
  if (value instanceof Refusal) throw new SetupError(`The demo could not be set up: ${value.message}`);
  return value;
}
