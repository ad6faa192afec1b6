import { Injectable } from '@nestjs/common';
import { isNil } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type AgentSessionRow } from '../../infra/database/database.js';
import { isOutage } from '../../infra/outage.js';
import { Locks } from '../../infra/team/locks.js';
import { actorOn, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { readNewCard } from '../../protocol/card-input.js';
import { checkpointRef } from '../../protocol/checkpoint.js';
import { adoptSession } from '../../protocol/commands/adopt.command.js';
import type { Step } from '../../protocol/commands/command.js';
import { denyCreation } from '../../protocol/commands/create.command.js';
import { denySize } from '../../protocol/commands/edit.command.js';
import { conflict, Refusal, unavailable } from '../../protocol/refusal.js';
import { repositoryNamed } from '../../protocol/repository.js';
import { ADOPTED_CHECKPOINT, denyAdoptingOn } from '../../protocol/sessions/adoption.js';
import { nameOf, SESSION_ROOM } from '../../protocol/sessions/session.js';
import { clip, messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardReader, type CardView } from '../cards/card.reader.js';
import { SessionFeed } from '../sessions/session.feed.js';
import { SessionsService } from '../sessions/sessions.service.js';
import { findWork, type Finding } from './work.finder.js';

interface Wish {
  key: string;
  boardId: string;
  branch?: string | null;
  repository?: string | null;
  title?: string | null;
  description?: string | null;
}

const CUT = "Sluice keeps only the start of so long a prompt. Add the rest to the card's description.";

/** Makes a card of a person's session, once. */
@Injectable()
export class Adopter {
  constructor(
    private readonly db: Database,
    private readonly sessions: SessionsService,
    private readonly feed: SessionFeed,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly reader: CardReader,
    private readonly locks: Locks,
    private readonly config: Config,
  ) {}

  async preview(actor: Actor, wish: Wish) {
    const opened = await this.open(actor, wish);
    if (opened instanceof Refusal) return opened;
    const { session, boards } = opened;
    const { board, branch, work, notes, obstacle } = await findWork(boards, session, wish.branch);
    const isCut = isNil(wish.description) && session.firstPrompt.length >= SESSION_ROOM.firstPrompt;
    // A form shows the session's own words for editing, so only those that were given stand in the way.
    const given = readHeading({ title: wish.title ?? 'Untitled', description: wish.description ?? '' });
    const refusal = (await this.denyNow(session, board)) ?? (given instanceof Refusal ? given : obstacle);
    return {
      ...headingOf(session, wish),
      repository: board.repositoryName,
      branch,
      commit: work?.commit ?? null,
      commits: work?.count ?? 0,
      notes: isCut ? [...notes, CUT] : notes,
      obstacle: refusal?.message ?? null,
    };
  }

  /** The session's link is saved with the card, so a rival that takes its turn afterwards finds it. */
  async adopt(actor: Actor, wish: Wish): Promise<CardView | Refusal> {
    const opened = await this.open(actor, wish);
    if (opened instanceof Refusal) return opened;
    const { key, sharedWith } = opened.session;
    const cardId = await this.locks.run(`adoption ${key}`, () => this.adoptInTurn(actor, wish));
    if (cardId instanceof Refusal) return cardId;
    this.feed.tell(actor.id, [sharedWith]);
    return this.reader.read(actor, cardId);
  }

  private async adoptInTurn(actor: Actor, wish: Wish): Promise<string | Refusal> {
    const opened = await this.open(actor, wish);
    if (opened instanceof Refusal) return opened;
    const { session, boards } = opened;
    const input = (await this.denyNow(session, boards[0])) ?? readHeading(headingOf(session, wish));
    if (input instanceof Refusal) return input;
    const finding = await findWork(boards, session, wish.branch);
    const { board, work, obstacle } = finding;
    if (obstacle) return obstacle;

    const [card] = (await this.door.conceive(actor, board.key, 1)) as [Card];
    const origin = { sessionKey: session.key, agent: session.agent, work };
    const birth: Step = [card, adoptSession({ ...input, repository: board.repositoryName }, origin)];
    return (
      (await keep(card.id, finding)) ?? (await this.door.submitAll(actor, () => Promise.resolve([birth]))) ?? card.id
    );
  }

  private async open(actor: Actor, { key, boardId, repository }: Wish) {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const named = denyCreation(actorOn(actor, board.key), { title: '' }) ?? repositoryNamed(board, repository);
    if (named instanceof Refusal) return named;
    const session = await this.sessions.own(actor, key);
    if (session instanceof Refusal) return session;
    const of = (name?: string) => this.boards.of({ boardKey: board.key, repository: name });
    const others = typeof repository === 'string' ? [] : board.repositoryNames.slice(1);
    const boards = await Promise.all([of(named), ...others.map(of)]);
    // A team that began as a lone server has rows that were local to that one.
    return { session: { ...session, isLocal: session.isLocal && this.config.isAlone }, boards };
  }

  /** A session whose card was archived, as after a slip, may be adopted again. */
  private async denyNow({ cardId }: AgentSessionRow, board: Board): Promise<Refusal | undefined> {
    const isTaken = cardId !== null && (await this.db.card.count({ where: { id: cardId, archived: false } })) > 0;
    return isTaken
      ? conflict(`This session is ${cardId} already. To adopt it again, archive that card.`)
      : denyAdoptingOn(board);
  }
}

const headingOf = (session: AgentSessionRow, { title, description }: Wish) => ({
  title: title ?? nameOf(session),
  description: description ?? session.firstPrompt,
});

function readHeading(fields: { title: string; description: string }) {
  const input = readNewCard({ fields });
  return input instanceof Refusal ? input : (denySize(input) ?? input);
}

/** Before the card is saved. A kill between the two leaves only a pack that no card names, and a number unused. */
async function keep(cardId: string, { board, work, folder }: Finding): Promise<Refusal | undefined> {
  if (!work) return undefined;
  const { mirror, vault } = board.repository;
  try {
    if (folder) await mirror.fetchCommit(work.commit, { url: folder });
    await vault.note(cardId, checkpointRef(cardId, ADOPTED_CHECKPOINT), work.commit);
    return undefined;
  } catch (error) {
    if (isOutage(error)) throw error;
    return unavailable(`The session's commits cannot be copied: ${clip(messageOf(error), 500)}`);
  }
}
