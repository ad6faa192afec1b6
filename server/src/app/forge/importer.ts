import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { ForgeError, type ForgeIssue } from '../../infra/forges/forge.js';
import { Locks } from '../../infra/team/locks.js';
import { actorOn, denyOutsider, SYSTEM, type Actor } from '../../protocol/actor.js';
import { importIssue } from '../../protocol/commands/issue.command.js';
import { conflict, invalid, Refusal, unavailable } from '../../protocol/refusal.js';
import { partsOf } from '../../protocol/repository.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { Connections, KEY_IS_LOST, type Connection } from './connections.js';
import { issueNumberIn, sourceOf } from './import.address.js';

/** In one request, or one poll. */
const MOST_AT_ONCE = 100;
const LONGEST_LABEL = 255;

export interface Import {
  number: number;
  /** `known` had a card already. */
  outcome: 'imported' | 'known' | 'refused';
  cardId: string | null;
  /** The card's title, or why there is no card. */
  message: string;
}

export interface Imports {
  issues: Import[];
  /** How many more open issues have the label, and no card yet. */
  remaining: number;
}

const refused = (number: number, message: string): Import => ({ number, outcome: 'refused', cardId: null, message });

/** Makes cards of a forge's issues, each once. */
@Injectable()
export class IssueImporter {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly connections: Connections,
    private readonly door: CardDoor,
    private readonly locks: Locks,
  ) {}

  /** At a person's word: these numbers or addresses, or else the open issues with this label. */
  async import(actor: Actor, boardId: string, named: string[], label: string | null): Promise<Imports | Refusal> {
    const board = await this.boards.openRepository(actor, boardId);
    if (board instanceof Refusal) return board;
    const refusal = denyOutsider(actorOn(actor, board.key)) ?? denyChoice(named, label);
    if (refusal) return refusal;
    const connection = await this.connections.of(board.repositoryKey);
    if (!connection) {
      if (this.connections.labelOf(board.repositoryKey)) return unavailable(KEY_IS_LOST);
      return conflict(`${board.repositoryKey} is connected to no forge. An admin can connect one in its settings.`);
    }
    try {
      return await (label === null
        ? this.named(actor, connection, named)
        : this.labelled(actor, connection, label.trim()));
    } catch (error) {
      if (error instanceof ForgeError) return unavailable(error.message);
      throw error;
    }
  }

  /** Throws what the forge does. */
  async poll(connection: Connection): Promise<void> {
    if (connection.importLabel !== null) await this.labelled(SYSTEM, connection, connection.importLabel);
  }

  /** A webhook has spoken of this issue. If it seems wanted, the label's list decides, as it does in a poll. */
  async consider(connection: Connection, number: number): Promise<void> {
    const label = connection.importLabel?.toLowerCase();
    if (label === undefined || (await this.known(connection, [number])).size > 0) return;
    const issue = await connection.forge.issue(number);
    const isWanted = issue?.state === 'open' && issue.labels.some((name) => name.toLowerCase() === label);
    if (isWanted) await this.poll(connection);
  }

  private async named(actor: Actor, connection: Connection, named: string[]): Promise<Imports | Refusal> {
    const read = named.map((typed) => issueNumberIn(typed, connection.address));
    const refusal = read.find((one) => one instanceof Refusal);
    if (refusal) return refusal;
    const numbers = uniq(read.filter((one) => typeof one === 'number'));
    const known = await this.known(connection, numbers);
    const issues: Import[] = [];
    for (const number of numbers) issues.push(known.get(number) ?? (await this.fetch(actor, connection, number)));
    return { issues, remaining: 0 };
  }

  /** A failure of the forge is this issue's outcome, so that the cards made before it are still told of. */
  private async fetch(actor: Actor, connection: Connection, number: number): Promise<Import> {
    const issue = await connection.forge.issue(number).catch((error: unknown) => {
      if (error instanceof ForgeError) return error;
      throw error;
    });
    if (issue instanceof ForgeError) return refused(number, issue.message);
    if (!issue) return refused(number, `${connection.address.repository} has no issue #${number}.`);
    return issue.state === 'open' ? this.adopt(actor, connection, issue) : refused(number, `#${number} is closed.`);
  }

  private async labelled(actor: Actor, connection: Connection, label: string): Promise<Imports> {
    const open = await connection.forge.openIssues(label);
    const known = await this.known(
      connection,
      open.map(({ number }) => number),
    );
    const fresh = open.filter(({ number }) => !known.has(number)).sort((a, b) => a.number - b.number);
    const issues = [...known.values()];
    for (const issue of fresh.slice(0, MOST_AT_ONCE)) issues.push(await this.adopt(actor, connection, issue));
    return { issues, remaining: Math.max(0, fresh.length - MOST_AT_ONCE) };
  }

  /** The issue's row is saved with the card, and its key refuses a second. Taking turns only spares a rival the error. */
  private adopt(actor: Actor, connection: Connection, issue: ForgeIssue): Promise<Import> {
    const [{ boardKey, repository }, { number }] = [partsOf(connection.repositoryKey), issue];
    const command = importIssue(sourceOf(connection.address), issue, repository ?? undefined);
    return this.locks.run(`issues ${boardKey}`, async () => {
      const known = (await this.known(connection, [number])).get(number);
      if (known) return known;
      const born = await this.door.submit(actor, { newOn: boardKey }, command);
      if (born instanceof Refusal) return refused(number, born.message);
      return { number, outcome: 'imported', cardId: born.card.id, message: born.card.title };
    });
  }

  private async known({ repositoryKey, address }: Connection, numbers: number[]): Promise<Map<number, Import>> {
    const rows = await this.db.importedIssue.findMany({
      where: { boardKey: partsOf(repositoryKey).boardKey, source: sourceOf(address), number: { in: numbers } },
      select: { number: true, cardId: true, card: { select: { title: true, archived: true } } },
      orderBy: { number: 'asc' },
    });
    return new Map(
      rows.map(({ number, cardId, card: { title, archived } }) => [
        number,
        { number, outcome: 'known', cardId, message: archived ? `${title} (archived)` : title },
      ]),
    );
  }
}

function denyChoice(named: string[], label: string | null): Refusal | undefined {
  if (named.length > 0 === (label !== null)) return invalid('Name either some issues, or one label.');
  if (named.length > MOST_AT_ONCE) return invalid(`Name at most ${MOST_AT_ONCE} issues at once.`);
  const isUsable = label === null || (label.trim() !== '' && label.length <= LONGEST_LABEL);
  return isUsable ? undefined : invalid(`A label has 1 to ${LONGEST_LABEL} characters.`);
}
