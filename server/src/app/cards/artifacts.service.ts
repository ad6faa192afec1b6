import { isUtf8 } from 'node:buffer';
import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { readInside } from '../../infra/git/worktree-file.js';
import { actorOnlyOn, type Actor } from '../../protocol/actor.js';
import { ARTIFACT_KINDS, MAX_ARTIFACT_BYTES, type ArtifactKind } from '../../protocol/artifact.js';
import { attachArtifact, mayAttach } from '../../protocol/commands/attach.command.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { wordsOfRemoval } from '../../protocol/settings/retention.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';
import { CardWorkers } from './card.workers.js';

interface Attachment {
  kind: ArtifactKind;
  path: string;
}

const attachmentSchema = new Schema<Attachment>({
  type: 'object',
  required: ['kind', 'path'],
  properties: { kind: { enum: ARTIFACT_KINDS }, path: { ...TEXT, maxLength: 4096 } },
});

/** Takes screenshots and logs from a card's worktree, and gives them back. */
@Injectable()
export class ArtifactsService {
  private readonly takeOnWorker;

  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    workers: CardWorkers,
  ) {
    this.takeOnWorker = workers.define('attach', this.take.bind(this));
  }

  async attach(actor: Actor, cardId: string, given: { kind: string; path: string }): Promise<{ id: string } | Refusal> {
    const allowed = await this.door.submit(actor, cardId, mayAttach);
    if (allowed instanceof Refusal) return allowed;
    const attachment = allowed.answer ?? attachmentSchema.read({ value: { ...given } });
    if (attachment instanceof Refusal) return attachment;
    const { id, boardKey } = allowed.card;
    return this.takeOnWorker(id, actorOnlyOn(actor, boardKey), attachment);
  }

  /** An artifact's id is its card's id and a count, as in SHOP-12.a3. */
  async read(actor: Actor, artifactId: string): Promise<{ mediaType: string; bytes: Uint8Array } | Refusal> {
    const [, cardId = artifactId, count] = /^(.+)\.a(\d{1,4})$/i.exec(artifactId) ?? [];
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const artifact = await this.db.artifact.findUnique({ where: { id: `${card.id}.a${count}` } });
    if (artifact) return artifact;
    const removal = await this.db.removal.findFirst({
      where: { cardId: card.id, kind: 'artifacts', count: { gt: 0 } },
    });
    return notFound(
      removal ? wordsOfRemoval('artifacts', removal.at) : `There is no artifact ${clip(artifactId, 40)}.`,
    );
  }

  private async take(id: string, actor: Actor, attachment: Attachment): Promise<{ id: string } | Refusal> {
    const board = await this.boards.of(await this.store.get(id));
    const file = await readInside(board.repository.work.worktreeOf(id), attachment.path, MAX_ARTIFACT_BYTES);
    if (file instanceof Refusal) return invalid(file.message, 'artifacts');

    const { kind } = attachment;
    const isText = kind === 'log' && isUtf8(file.bytes);
    const bytes = isText ? Buffer.from((await this.policies.maskOf(board)).text(file.bytes.toString())) : file.bytes;
    const result = await this.door.submit(actor, id, attachArtifact({ kind, name: file.name, bytes }));
    return result instanceof Refusal ? result : result.answer;
  }
}
