import { Injectable } from '@nestjs/common';
import { isNotNil, pickBy } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { withoutCredentials } from '../../infra/git/git.js';
import type { Remote } from '../../infra/git/remote.js';
import { Repositories } from '../../infra/git/repositories.js';
import { Worktree } from '../../infra/git/worktree.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import { conflict, invalid, Refusal } from '../../protocol/refusal.js';
import { nameOfSource, partsOf, REPOSITORY_NAME } from '../../protocol/repository.js';
import { list, messageOf } from '../../protocol/text.js';
import type { Board, WholeBoard } from './board.js';
import { BoardsService } from './boards.service.js';

const MAX_REPOSITORIES = 50;
const TOO_MANY = invalid(`A board has at most ${MAX_REPOSITORIES} repositories.`);
const CARDS_NAMED = 5;

export interface NewRepository {
  repo: string;
  name?: string;
  base?: string;
}

const SHORT = { ...TEXT, maxLength: 2000, pattern: '^[^\\u0000-\\u001f]*$' };

const newRepositorySchema = new Schema<NewRepository>({
  type: 'object',
  required: ['repo'],
  properties: { repo: SHORT, name: SHORT, base: SHORT },
});

export const isRemoved = ({ repositoryNames, repositoryName }: Board) => !repositoryNames.includes(repositoryName);

const rowOf = ({ key, repositoryName }: Board) => ({ boardKey_name: { boardKey: key, name: repositoryName } });

/** Adds, changes and removes the repositories that follow a board's first. Its callers have checked who is asking. */
@Injectable()
export class RepositoryStore {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly repositories: Repositories,
  ) {}

  /** With `login`, it is copied with a forge's credential and not with the user's own. */
  async add(board: WholeBoard, given: object, login?: Remote['login']): Promise<Board | Refusal> {
    const input = newRepositorySchema.read({ value: pickBy(given, isNotNil) });
    if (input instanceof Refusal) return input;
    const name = input.name?.trim().toLowerCase() ?? nameOfSource(input.repo);
    const kept = this.boards.viewsOf(board).find((view) => view.repositoryName === name && isRemoved(view));
    const isBack = kept?.repo === input.repo && (input.base ?? kept.base) === kept.base;
    if (board.repositoryNames.length >= MAX_REPOSITORIES) return TOO_MANY;
    const refusal = await (isBack ? this.restore(kept) : this.copy(board, { ...input, name }, login));
    return refusal ?? this.boards.of({ boardKey: board.key, repository: name });
  }

  async deliverBy(board: Board, deliverBy: Board['deliverBy']): Promise<undefined> {
    await this.boards.changeRepositories(board.key, () =>
      this.db.repository.update({ where: rowOf(board), data: { deliverBy } }),
    );
  }

  /** An archived card does no work, and cannot be restored while its repository is away. */
  async denyRemoval({ repositoryKey, workflow }: Board): Promise<Refusal | undefined> {
    const finishedGoal = { lane: workflow.last.id, events: { some: { type: 'split_made' } } };
    const unfinished = { delivery: { isNot: { state: 'landed' } }, NOT: finishedGoal };
    const where = { ...partsOf(repositoryKey), archived: false, ...unfinished };
    const [count, cards] = await Promise.all([
      this.db.card.count({ where }),
      this.db.card.findMany({ where, select: { id: true }, orderBy: { number: 'asc' }, take: CARDS_NAMED }),
    ]);
    if (count === 0) return undefined;
    const named = list(cards.map(({ id }) => id)) + (count > cards.length ? ` and ${count - cards.length} more` : '');
    return conflict(`${repositoryKey} has cards that have not landed: ${named}. Land or archive them first.`);
  }

  /** Sluice's copy goes too, unless it holds something of a card's. */
  async remove(board: Board): Promise<Refusal | undefined> {
    const where = rowOf(board);
    const gone = await this.boards.changeRepositories(board.key, async () => {
      const refusal = await this.denyRemoval(board);
      if (refusal) return refusal;
      if (!(await this.holdsWork(board))) return this.forget(board);
      await this.db.repository.update({ where, data: { removedAt: new Date() } });
      return null;
    });
    if (gone instanceof Refusal) return gone;
    if (gone) await this.repositories.discard(gone);
    return undefined;
  }

  private async copy(board: WholeBoard, wanted: NewRepository & { name: string }, login: Remote['login']) {
    const { key } = board;
    const early = denyAddition(this.boards.viewsOf(board), wanted);
    if (early) return early;
    const place = await this.repositories
      .create(`${key}-${wanted.name}`, wanted.repo, wanted.base, login)
      .catch((error: unknown) => invalid(`Cannot use ${withoutCredentials(wanted.repo)}: ${messageOf(error)}`));
    if (place instanceof Refusal) return place;

    // Copying takes long, and so has not held up other changes to the board.
    const data = { boardKey: key, name: wanted.name, ...place };
    const added = await this.boards.changeRepositories(
      key,
      async () => denyAddition(this.boards.viewsOf(board), data) ?? (await this.db.repository.create({ data })),
    );
    if (!(added instanceof Refusal)) return undefined;
    await this.repositories.discard(place);
    return added;
  }

  private async restore(board: Board): Promise<undefined> {
    const data = { removedAt: null, deliverBy: null, addedAt: new Date() };
    await this.boards.changeRepositories(board.key, () => this.db.repository.update({ where: rowOf(board), data }));
  }

  private async holdsWork({ key, repositoryName: repository, repository: copy }: Board): Promise<boolean> {
    const [card, checkpoint, worktrees] = await Promise.all([
      this.db.card.findFirst({ where: { boardKey: key, repository }, select: { id: true } }),
      this.db.checkpoint.findFirst({ where: { card: { boardKey: key }, repository }, select: { number: true } }),
      Worktree.cardIdsIn(copy),
    ]);
    return card !== null || checkpoint !== null || worktrees.length > 0;
  }

  /** What was heard of its commits must not speak for another repository that is given the name. */
  private async forget(board: Board) {
    const where = { repositoryKey: board.repositoryKey };
    const [row] = await this.db.$transaction([
      this.db.repository.delete({ where: rowOf(board) }),
      this.db.ciReport.deleteMany({ where }),
      this.db.forgeChecks.deleteMany({ where }),
      this.db.checkResult.deleteMany({ where }),
    ]);
    return row;
  }
}

function denyAddition(views: Board[], { name, repo, base }: NewRepository & { name: string }): Refusal | undefined {
  if (!REPOSITORY_NAME.test(name))
    return invalid(
      'A name has up to 40 letters, digits, dots, dashes or underscores, and starts with a letter or digit.',
    );
  const namesake = views.find(({ repositoryName }) => repositoryName === name);
  if (namesake && isRemoved(namesake)) {
    const source = `${namesake.base} of ${withoutCredentials(namesake.repo)}`;
    return conflict(`The name ${name} is kept for the cards that worked on ${source}. Choose another.`);
  }
  if (namesake) return conflict(`${namesake.key} already has a repository named ${name}. Choose another name.`);
  const present = views.filter((view) => !isRemoved(view));
  const twin = present.find((view) => view.repo === repo && view.base === base);
  if (twin) return conflict(`${twin.key} already has ${twin.base} of that repository, as ${twin.repositoryName}.`);
  return present.length < MAX_REPOSITORIES ? undefined : TOO_MANY;
}
