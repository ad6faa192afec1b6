import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import { BoardsService } from '../boards/boards.service.js';
import { Fleet, NODE_STATES } from './fleet.js';

/** A value, with its labels. */
type Sample = { value: number } & Record<string, string | number>;
export type Reading = [name: string, help: string, samples: number | Sample[]];

type Count = { board: string; name: string; value: number };

const WAITS = ['person', 'slot', 'room', 'cards', 'agent', 'job', 'ci', 'base', 'landing'];

/** The state of the whole team. None of it reads a card that is at rest. */
@Injectable()
export class TeamGauges {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly nodes: Nodes,
    private readonly fleet: Fleet,
  ) {}

  /** One query at a time, which leaves the pool to those who work. */
  async read(): Promise<Reading[]> {
    return [...(await this.ofBoards()), ...(await this.ofNodes()), ...(await this.ofDatabase())];
  }

  private async ofBoards(): Promise<Reading[]> {
    const boards = await this.boards.list(SYSTEM);
    const lanes = await this.db.$queryRaw<Count[]>`
      SELECT "boardKey" AS board, name, sum(count)::int AS value FROM "Tally" WHERE kind = 'lane' GROUP BY 1, 2`;
    const waits = await this.db.$queryRaw<Count[]>`
      SELECT "boardKey" AS board, "waitsFor" AS name, count(*)::int AS value FROM "Card"
        WHERE "waitsFor" = ANY(${WAITS}::text[]) GROUP BY 1, 2
      UNION ALL SELECT "boardKey", 'person', count(*)::int FROM "Card" WHERE "needsPersonSince" IS NOT NULL GROUP BY 1
      UNION ALL SELECT "boardKey", 'landing', count(*)::int FROM "Delivery" WHERE state = 'queued' GROUP BY 1`;
    const slots = await this.db.$queryRaw<Count[]>`
      SELECT "boardKey" AS board, '' AS name, count(*)::int AS value FROM "Run"
      WHERE state = 'running' AND "holdsSlot" GROUP BY 1`;

    const [inLane, waiting, taken] = [lookUpIn(lanes), lookUpIn(waits), lookUpIn(slots)];
    const byLane = boards.flatMap(({ key: board, workflow }) =>
      workflow.lanes.map(({ id: lane }) => ({ board, lane, value: inLane(board, lane) })),
    );
    const byWait = boards.flatMap(({ key: board }) => WAITS.map((on) => ({ board, on, value: waiting(board, on) })));
    return [
      ['cards', 'Cards in each lane, but for the archive.', byLane],
      ['cards_waiting', 'Cards by what they wait on. One can wait on two things.', byWait],
      ['slots', 'How many runs a board allows at once.', boards.map((one) => ({ board: one.key, value: one.maxRuns }))],
      ['slots_taken', 'Runs that hold one of them.', boards.map(({ key }) => ({ board: key, value: taken(key, '') }))],
    ];
  }

  private async ofNodes(): Promise<Reading[]> {
    const all = await this.nodes.look();
    const live = await this.db.run.count({ where: { state: 'running', agent: { not: null } } });
    const whose = (role: 'serves' | 'works', state: string) =>
      all.filter((node) => node[role] && this.fleet.stateOf(node) === state);
    const byState = (role: 'serves' | 'works') =>
      NODE_STATES.map((state) => ({ state, value: whose(role, state).length }));
    const capacity = whose('works', 'up').reduce((sum, { offer }) => sum + offer.capacity, 0);
    return [
      ['servers', 'Servers by state.', byState('serves')],
      ['workers', 'Workers by state.', byState('works')],
      ['runs_live', 'Runs whose agents are alive, on all workers.', live],
      ['runs_capacity', 'How many of them the workers that are up can have.', capacity],
    ];
  }

  private async ofDatabase(): Promise<Reading[]> {
    const [found] = await this.db.$queryRaw<Record<'outbox' | 'webhooks' | 'bytes', number>[]>`
      SELECT (SELECT count(*)::int FROM "Outbox") AS outbox, pg_database_size(current_database())::float AS bytes,
        (SELECT count(*)::int FROM "WebhookMessage" WHERE state = 'pending') AS webhooks`;
    return [
      ['outbox_jobs', 'Jobs that are saved, and have not reached the queue.', found?.outbox ?? []],
      ['webhooks_pending', 'Webhook messages that wait to be sent.', found?.webhooks ?? []],
      ['database_size_bytes', 'What the database takes on disk.', found?.bytes ?? []],
    ];
  }
}

function lookUpIn(counts: Count[]): (board: string, name: string) => number {
  const values = new Map(counts.map(({ board, name, value }) => [`${board} ${name}`, value]));
  return (board, name) => values.get(`${board} ${name}`) ?? 0;
}
