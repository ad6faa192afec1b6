import type { INestApplicationContext } from '@nestjs/common';
import { SignInService } from '../../app/accounts/sign-in.service.js';
import { CardFeed, type CardChange } from '../../app/cards/card.feed.js';
import { CardSearch } from '../../app/cards/card.search.js';
import { CardStore } from '../../app/cards/card.store.js';
import { Sample, SAMPLE_BOARD, sampleCards } from '../../app/setup/sample.js';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import type { Actor } from '../../protocol/actor.js';
import { narrate } from '../../protocol/narration.js';
import { Refusal } from '../../protocol/refusal.js';
import { output } from '../output.js';

const INTRODUCTION = `
The demo's agent is scripted: no model is called. Its ACP session, MCP calls, commits, tests and gates are real.
Watch DEMO-2. It says that its tests pass, and they do not.
`;

/** Sets up the sample board and narrates it, until its cards are Done. With `mustFinish`, a stuck card is an error. */
export async function runDemo(app: INestApplicationContext, owner: Actor, { mustFinish }: { mustFinish: boolean }) {
  const feed = app.get(CardFeed);
  const { signal } = app.get(Shutdown);
  const listCards = async () => must(await app.get(CardSearch).search(owner, { boardId: SAMPLE_BOARD })).cards;

  output.say(INTRODUCTION);
  const stopNarrating = feed.listenHere(SAMPLE_BOARD, tell);
  must(await app.get(Sample).start(owner));
  const samples = sampleCards();

  const finished = async () => {
    const cards = (await listCards()).slice(0, samples.length);
    const stuck = cards.find(({ attention }) => attention);
    if (stuck && mustFinish) throw new SetupError(`The demo did not finish. ${stuck.id}: ${stuck.attention?.message}`);
    if (cards.some(({ delivery }) => !delivery)) return undefined;
    const whole = await Promise.all(cards.map(({ id }) => app.get(CardStore).get(id)));
    return whole.every(({ run }) => !run) || undefined;
  };
  const isDone = await feed.until(SAMPLE_BOARD, finished, signal).finally(stopNarrating);
  if (!isDone) return;
  const board = app.get(Config).link(`/?board=${SAMPLE_BOARD}`);
  output.say(`\nAll ${samples.length} cards are Done, each with its proof: ${board}`);
  if (mustFinish) return;
  const { url } = must(await app.get(SignInService).createLink(owner, SAMPLE_BOARD));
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

function must<T>(value: T | Refusal): T {
  if (value instanceof Refusal) throw new SetupError(`The demo could not be set up: ${value.message}`);
  return value;
}
