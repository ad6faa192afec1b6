import { Injectable } from '@nestjs/common';
import { isLogged, log, type About } from '../../infra/log.js';
import { counter } from '../../infra/metrics.js';
import type { Card } from '../../protocol/card.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';
import { narrate } from '../../protocol/narration.js';
import { CardFeed, EVERY_CARD } from '../cards/card.feed.js';

const MOVES = counter('moves', 'Moves that were made.', ['board', 'to']);
const REFUSALS = counter('moves_refused', 'Moves that a gate refused.', ['board']);
const STARTS = counter('runs_started', 'Runs of agents that began.', ['board']);
const ENDINGS = counter('runs_ended', 'Runs of agents that ended, some before they began.', ['board', 'ending']);
const CHECKS = counter('checks', 'Results of checks.', ['board', 'kind', 'outcome']);
const LANDINGS = counter('landings', 'Cards that landed.', ['board', 'method']);
const RELEASES = counter('cards_released', 'Cards that left a worker that drained or is gone.', ['board', 'how']);

/** Logs and counts what happens to cards. Each event is told once, by the node that saved it. */
@Injectable()
export class CardLog {
  constructor(feed: CardFeed) {
    feed.listenHere(EVERY_CARD, ({ card, events, actor }) => {
      for (const event of events) tell(card, event, actor, note(card.boardKey, event));
    });
  }
}

/** Counts an event that an operator cares about, and answers its fields for the log. */
function note(board: string, event: CardEvent): About | undefined {
  switch (event.type) {
    case 'moved':
      MOVES.inc({ board, to: event.to });
      return { from: event.from, to: event.to };
    case 'move_refused':
    case 'request_refused':
      REFUSALS.inc({ board });
      return { to: event.to, gates: event.unmet.map(({ gate }) => gate).join() };
    case 'run_started':
      STARTS.inc({ board });
      return { run: event.runId, agent: event.agent };
    case 'run_ended':
      if (event.run.agent !== null) ENDINGS.inc({ board, ending: event.ending });
      return { run: event.run.id, agent: event.run.agent, ending: event.ending, cause: event.message };
    case 'evidence_recorded': {
      const { kind, outcome, commit } = event.evidence;
      if (kind === 'fitness' || kind === 'criteria') CHECKS.inc({ board, kind, outcome });
      return { kind, outcome, commit };
    }
    case 'landed':
      LANDINGS.inc({ board, method: event.landing.method });
      return { commit: event.landing.commit };
    case 'worker_released':
      RELEASES.inc({ board, how: event.how });
      return { worker: event.name, how: event.how };
    case 'attention_needed':
      return { reason: event.attention.reason };
    default:
      return undefined;
  }
}

function tell(card: Card, event: CardEvent, actor: Stamp['actor'], fields: About | undefined): void {
  const level = fields ? 'info' : 'debug';
  if (!isLogged(level)) return;
  // A card's history leaves out a run that simply finished.
  const message =
    narrate(event, actor) ?? (event.type === 'run_ended' ? `${event.run.holder.name} finished.` : event.type);
  const run = actor.role === 'run' ? actor.id : undefined;
  log(level, 'cards', message, { card: card.id, run, event: event.type, by: actor.name, ...fields });
}
