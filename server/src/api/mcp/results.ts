import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { omit } from 'es-toolkit';
import type { WholeCardView } from '../../app/cards/card.reader.js';
import type { CardPage } from '../../app/cards/card.search.js';
import type { GateView } from '../../app/cards/card.views.js';
import type { MoveResult } from '../../app/cards/moves.service.js';
import type { Handover } from '../../app/cards/workplaces.js';
import type { Viewing } from '../../app/previews/preview.js';
import { toYaml } from '../../protocol/documents/yaml.js';
import { describeGates } from '../../protocol/gates/gates.js';
import type { Refusal } from '../../protocol/refusal.js';

// Some agents show their model only the text, so the text of each result is enough to act on.

const result = (structured: object, text: string, isError = false): CallToolResult => ({
  structuredContent: { ...structured },
  content: [{ type: 'text', text }],
  ...(isError && { isError }),
});

const standing = (gates: GateView[]) => (gates.length > 0 ? describeGates(gates) : 'No gates apply.');

export const refusalResult = (refusal: Refusal) =>
  result({ error: { code: refusal.code, message: refusal.message, gate: refusal.gate } }, refusal.toString(), true);

export const cardResult = (card: WholeCardView) =>
  result(card, toYaml(omit(card, ['rank', 'runs', 'usage', 'history', 'activity', 'worker'])));

export const savedResult = (card: WholeCardView) =>
  result(card, `Saved ${card.id}, in ${card.lane}. The gates of its next move:\n${standing(card.gates)}`);

export const splitResult = (card: WholeCardView) =>
  result(
    card,
    card.attention?.reason === 'split'
      ? 'Proposed. A person decides, and your work is over.'
      : `The sub-cards of ${card.id} are ${card.subCards.join(', ')}.`,
  );

export const artifactResult = (artifact: { id: string }) => result(artifact, `Attached as ${artifact.id}.`);

export const lessonResult = (lesson: { id: number }) =>
  result(lesson, `Proposed as lesson ${lesson.id}. A person will decide on it, so go on with the card.`);

export const askedResult = (asked: { questionId: number }) =>
  result(asked, 'Asked. End your turn now: the answer will be your next prompt.');

export const sentResult = (sent: { to: string; isLive: boolean }) =>
  result(sent, sent.isLive ? `Sent to the run of ${sent.to}.` : `Kept for the next run of ${sent.to}.`);

/** It has no `structuredContent`, which some agents would show their model in place of the images. */
export function browseResult(viewing: Viewing | 'pending'): CallToolResult {
  const pending = 'pending: the preview is starting, or your steps are being played. Call browse again, with no steps.';
  const { text, shots, isFailure } = viewing === 'pending' ? { text: pending, shots: [], isFailure: false } : viewing;
  const images = shots.map(({ image, mediaType }) => ({ type: 'image', data: image, mimeType: mediaType }) as const);
  return { content: [{ type: 'text', text }, ...images], isError: isFailure };
}

export const briefResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

export const gatesResult = (gates: GateView[]) => result({ gates }, standing(gates));

export const handoverResult = (handover: Handover) =>
  result(
    handover,
    `Work in the folder ${handover.worktree}${handover.worker ? `, on the machine of the worker ${handover.worker}` : ''}\n\n${handover.brief}`,
  );

export function pageResult(page: CardPage): CallToolResult {
  const lines = page.cards.map(({ id, lane, title }) => `${id} [${lane}] ${title}`);
  if (page.nextCursor) lines.push(`More: cursor "${page.nextCursor}"`);
  return result(page, lines.join('\n') || 'No cards.');
}

export function moveResult(move: MoveResult): CallToolResult {
  const texts = {
    moved: `moved: the card is in ${move.lane}.`,
    pending: `pending: the card moves by itself if these are met.\n${describeGates(move.unmet)}`,
    refused: `refused: the card stays in ${move.lane}.\n${describeGates(move.unmet)}`,
  };
  return result(omit(move, ['requestId']), texts[move.outcome], move.outcome === 'refused');
}
