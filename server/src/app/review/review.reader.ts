import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { laneToMend } from '../../protocol/commands/send-back.command.js';
import type { Evidence } from '../../protocol/evidence.js';
import { tidyPath } from '../../protocol/globs.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Review } from '../../protocol/sections.js';
import { Policies } from '../boards/policies.js';
import { SentBatches } from '../cards/sent-batches.js';
import { Bookmarks } from './bookmarks.js';
import { Comparisons, type Asked, type Comparison } from './comparisons.js';
import { Drafts } from './drafts.js';
import { blobAt, LineTracker, type Anchor } from './line.tracker.js';

interface Said {
  id: string;
  kind: 'draft' | 'sent' | 'finding';
  /** A finding's kind, such as `bug`. */
  label?: string;
  by: string;
  at: Date;
  commit: string;
  text: string;
  quote?: string;
  /** The file, where no line is named. */
  path?: string;
  anchor?: Anchor;
}

/** What has been said about a diff, each remark on its line, and how far the caller has read. */
@Injectable()
export class ReviewReader {
  private readonly tracker = new LineTracker();

  constructor(
    private readonly db: Database,
    private readonly comparisons: Comparisons,
    private readonly bookmarks: Bookmarks,
    private readonly drafts: Drafts,
    private readonly sent: SentBatches,
    private readonly policies: Policies,
  ) {}

  async read(actor: Actor, asked: Asked) {
    const comparison = await this.comparisons.open(actor, asked);
    if (comparison instanceof Refusal) return comparison;
    const { board, card } = comparison;
    const [bookmarks, findings, comments, mask] = await Promise.all([
      this.bookmarks.of(comparison),
      this.findings(comparison),
      this.comments(comparison),
      this.policies.maskOf(board),
    ]);

    const remarks = [];
    for (const { anchor, quote, at, ...said } of [...findings, ...comments]) {
      const unplaced = { isPlaced: false, outdated: said.commit !== comparison.commit };
      const place = anchor ? await this.tracker.find(comparison, anchor) : unplaced;
      remarks.push({ ...said, ...place, at: at.toISOString(), quote: quote && mask.text(quote) });
    }
    return { ...bookmarks, remarks, sendsTo: laneToMend(board.workflow, card)?.id ?? null };
  }

  private async comments({ card, actor }: Comparison): Promise<Said[]> {
    const batches = await this.sent.all(card.id);
    const drafts = await this.drafts.of(card.id, actor.id, batches);
    return [
      ...batches.flatMap(({ id, commit, note, comments, by, at }, index): Said[] => [
        ...(note ? [{ id: `${id}/${index}`, kind: 'sent', by, at, commit, text: note } as const] : []),
        ...comments.map((comment) => ({ ...comment, kind: 'sent' as const, by, at, anchor: comment })),
      ]),
      ...drafts.map((draft) => ({ ...draft, kind: 'draft' as const, by: actor.name, anchor: draft })),
    ];
  }

  /** Those of the last review. Its evidence says which commit their lines count in. */
  private async findings({ card, board }: Comparison): Promise<Said[]> {
    if (!card.sections.review?.findings?.length) return [];
    const select = { id: true, record: true };
    const rows = await this.db.evidence.findMany({ where: { cardId: card.id }, select, orderBy: { id: 'desc' } });
    const last = rows.find(({ record }) => (record as unknown as Evidence).kind === 'review');
    if (!last) return [];
    const { commit, by, at } = last.record as unknown as Evidence;
    const { detail } = await this.db.evidence.findUniqueOrThrow({ where: { id: last.id } });

    return Promise.all(
      ((detail as Review).findings ?? []).map(async ({ kind: label, file, line, text }, index) => {
        const path = file && tidyPath(file);
        const blob = path && (await blobAt(board, commit, path));
        const anchor = blob && line ? ({ path, side: 'new', line, blob } as const) : undefined;
        const signed = { by: by.name, at: new Date(at), commit };
        return { id: `${last.id}/${index}`, kind: 'finding' as const, label, ...signed, text, path, line, anchor };
      }),
    );
  }
}
