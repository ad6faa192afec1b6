import { Injectable } from '@nestjs/common';
import type { RepositoryConfig } from '../../fitness/config.js';
import { holdPort, isListening } from '../../infra/executors/ports.js';
import { bash } from '../../infra/executors/run-to-end.js';
import { entriesIn } from '../../infra/git/output.js';
import type { Worktree } from '../../infra/git/worktree.js';
import type { Actor } from '../../protocol/actor.js';
import { matcher } from '../../protocol/globs.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { shellLine } from '../../protocol/shell-word.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { TerminalAccess } from './terminal.access.js';
import { TerminalKinds, type OpeningOnCard, type Plan } from './terminal.kinds.js';

interface LivePreview {
  port: number;
  url: string;
  isAnswering: boolean;
}

/** A browser shares cookies between a host's ports, so each card's link has a host of its own, which means loopback. */
const urlOf = (cardId: string, port: number) => `http://${cardId.toLowerCase()}.localhost:${port}/`;

const keyOf = (personId: string, cardId: string) => `${personId} ${cardId}`;

/** The base's preview command, in the card's worktree. It gets none of the board's secrets, since the person can edit what runs. */
@Injectable()
export class PreviewKind {
  /** On this node, one for each person and card. */
  private readonly ports = new Map<string, number>();
  private readonly lookOnWorker;

  constructor(
    private readonly access: TerminalAccess,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly policies: Policies,
    workers: CardWorkers,
    kinds: TerminalKinds,
  ) {
    kinds.set('preview', {
      deny: async (actor, cardId) => {
        const config = await this.configOf(cardId);
        return config instanceof Refusal ? config : this.denySecond(actor, cardId);
      },
      onCard: this.open.bind(this),
    });
    this.lookOnWorker = workers.define('preview', async (cardId, personId: string) => {
      const port = this.ports.get(keyOf(personId, cardId));
      return port === undefined ? null : { port, url: urlOf(cardId, port), isAnswering: await isListening(port) };
    });
  }

  /** The actor's own, if it runs. */
  async of(actor: Actor, cardId: string): Promise<LivePreview | null | Refusal> {
    const card = await this.cards.open(actor, cardId);
    if (card instanceof Refusal) return card;
    return (await this.access.deny(actor, card.boardKey)) ?? this.lookOnWorker(card.id, actor.id);
  }

  private denySecond({ id }: Actor, cardId: string): Refusal | undefined {
    return this.ports.has(keyOf(id, cardId)) ? conflict(`Your preview of ${cardId} is running already.`) : undefined;
  }

  private async configOf(cardId: string) {
    const board = await this.boards.of(await this.cards.get(cardId));
    const policy = await this.policies.at(board, await board.repository.mirror.recentBase());
    if (policy instanceof Refusal) return policy;
    const { config } = policy;
    if (config.preview !== null) return { ...config, preview: config.preview };
    const example = 'preview: npm run dev -- --port $PORT';
    return conflict(
      `There is no preview command. On ${board.base}, add a line like this to .sluice/config.yaml:\n${example}`,
    );
  }

  private async open({ actor, board, card, worktree }: OpeningOnCard): Promise<Plan | Refusal> {
    const config = await this.configOf(card.id);
    if (config instanceof Refusal) return config;
    const setUp = await setUpOf(worktree, config);

    const [key, { port, release }] = [keyOf(actor.id, card.id), await holdPort()];
    const refusal = this.denySecond(actor, card.id);
    if (refusal) {
      release();
      return refusal;
    }
    this.ports.set(key, port);
    const steps = [...setUp, say(`PORT is ${port}, for ${urlOf(card.id, port)}`), announced(config.preview)];
    return {
      title: 'Preview',
      executor: board.repository.work.executorFor(card.id, 'person'),
      launch: { ...bash(steps.join(' && ')), cwd: worktree.path, env: { PORT: String(port) } },
      afterwards: () => {
        release();
        return Promise.resolve(this.ports.delete(key));
      },
    };
  }
}

const say = (text: string) => shellLine(['printf', '%s\\n', text]);

function announced(line: string): string {
  const { command, args } = bash(line);
  return `${say(`$ ${line}`)} && ${shellLine([command, ...args])}`;
}

/** Installing again would take the dependencies from under an agent that is using them. */
async function setUpOf(worktree: Worktree, { setup, setupOutputs }: RepositoryConfig): Promise<string[]> {
  if (setup === null) return [];
  const ignored = await worktree.git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const isOutput = matcher(setupOutputs);
  const installed = entriesIn(ignored).find((path) => isOutput(path.endsWith('/') ? `${path}any` : path));
  return [
    installed
      ? say(`${installed} is there, so the set-up is left out. If it is out of date, run: ${setup}`)
      : announced(setup),
  ];
}
