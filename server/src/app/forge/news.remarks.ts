import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { Remark } from '../../infra/forges/forge.js';
import type { Card } from '../../protocol/card.js';
import { linesOf, spelledOut } from '../../protocol/diff.js';
import type { ForgeFinding } from '../../protocol/news.js';
import { clip, inert } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { Policies } from '../boards/policies.js';
import type { Connection } from './connections.js';

const MOST = { findings: 100, text: 4000, quote: 400 };

/** Someone who loses write access is believed for this much longer. */
const ACCESS_KEPT_MS = 60_000;

/** Forges do not let the author of a request ask for changes to it, and on a laptop the reviewer is its author. */
const CALL = /^\s*\/sluice\s+(?=\S)/;

/** Sluice writes no remark, so the credential's own user is as much a reviewer as anyone. A GitHub App is not one. */
const asksForChange = ({ kind, text, author }: Remark) =>
  (kind === 'changes_requested' || kind === 'line' || CALL.test(text)) && !author.endsWith('[bot]');

/** Picks out the remarks that an agent is to act on. No other remark ever reaches one. */
@Injectable()
export class ForgeRemarks {
  private readonly access = new LRUCache<string, boolean>({ max: 2000, ttl: ACCESS_KEPT_MS });

  constructor(private readonly policies: Policies) {}

  /** Those that the card has not heard. `head` must be in the mirror. */
  async findings(connection: Connection, board: Board, card: Card, number: number, head: string) {
    const heard = new Set(card.heard?.findings);
    const all = (await connection.forge.remarks(number)).map((one) => ({ ...one, id: `${number}-${one.id}` }));
    const asked = all.filter((remark) => asksForChange(remark) && !heard.has(remark.id));
    const writers = await this.writersAmong(connection, uniq(asked.map(({ author }) => author)));
    const remarks = asked.filter(({ author }) => writers.has(author));
    if (remarks.length === 0) return [];

    const mask = await this.policies.maskOf(board);
    const clean = (text: string, most: number) => clip(mask.text(inert(text)).trimEnd(), most);
    const told = remarks.slice(0, MOST.findings).map(async (remark): Promise<ForgeFinding> => {
      const { id, author, path, line } = remark;
      const text = clean(remark.text.replace(CALL, ''), MOST.text) || 'Changes are requested.';
      const place = await placeOf(board, head, remark);
      if (place) return { id, author, text, place: { ...place, quote: clean(place.quote, MOST.quote) } };
      const where = path === null ? '' : `${spelledOut(clip(path, 500))}${line === null ? '' : `:${line}`}: `;
      return { id, author, text: where + text, place: null };
    });
    const untold = remarks.slice(MOST.findings).map(({ id, author }, index, { length }) => {
      const text = index === 0 ? `${length} more remarks on the pull request are left out here.` : '';
      return { id, author, text, place: null };
    });
    return [...(await Promise.all(told)), ...untold];
  }

  private async writersAmong({ address, forge }: Connection, authors: string[]): Promise<Set<string>> {
    const writers = new Set<string>();
    for (const author of authors) {
      const key = JSON.stringify([address, author]);
      if (!this.access.has(key)) this.access.set(key, await forge.canWrite(author));
      if (this.access.get(key)) writers.add(author);
    }
    return writers;
  }
}

/** Null for a remark on no line, or on one that the head does not have. */
async function placeOf({ repository: { mirror } }: Board, head: string, { path, line }: Remark) {
  if (path === null || line === null) return null;
  const [listing, text] = await Promise.all([mirror.snapshots.list(head), mirror.snapshots.read(head, path)]);
  const [blob, quote] = [listing.get(path)?.split(' ')[2], linesOf(text ?? '')[line - 1]];
  return blob && quote !== undefined ? { path, line, blob, quote } : null;
}
