import { omit } from 'es-toolkit';
import { signatureOf } from '../actor.js';
import { MAX_ARTIFACTS_PER_CARD, mediaTypeOf, type ArtifactKind, type Shown } from '../artifact.js';
import { denyTool } from '../authority.js';
import { holds } from '../card.js';
import { evidenceOf, subjectOf } from '../evidence.js';
import { changeIn, whyNoChange } from '../facts.js';
import { conflict, invalid, Refusal, unavailable } from '../refusal.js';
import { list } from '../text.js';
import { renewal } from './claim.command.js';
import { accept, refuse, type Command } from './command.js';

export interface ArtifactFile {
  kind: ArtifactKind;
  name: string;
  bytes: Buffer;
}

/** Asked before the file is read, so that only whoever may attach can learn what the worktree holds. */
export const mayAttach: Command = {
  decide(situation) {
    const refusal = denyTool('attach_artifact', situation, 'artifacts');
    return refusal ? refuse('artifact', refusal) : accept();
  },
};

/** Binds a file to the commit that the card's branch is at. With `preview`, it is from a clean checkout of that one. */
export const attachArtifact = (
  { kind, name, bytes }: ArtifactFile,
  preview?: Shown & { commit: string },
): Command<Refusal | { id: string }> => ({
  needs: () => ({ work: true }),
  decide(situation) {
    const { card, facts, actor, now } = situation;
    const mediaType =
      denyTool(preview ? 'browse' : 'attach_artifact', situation, 'artifacts') ?? mediaTypeOf(kind, name, bytes);
    if (mediaType instanceof Refusal) return refuse('artifact', mediaType);
    const change = changeIn(facts);
    if (!change) return refuse('artifact', unavailable(`An artifact must name a commit: ${whyNoChange(facts)}`));
    if (preview && preview.commit !== change.commit) {
      return refuse('artifact', conflict('The card has a new commit since this screenshot was taken. Take it again.'));
    }
    if (!preview && change.edited.length > 0) {
      const why = `An artifact shows a commit, and the worktree differs from its commit in ${list(change.edited)}.`;
      return refuse('artifact', conflict(`${why} Commit or revert that, and make the artifact again.`));
    }
    const count = evidenceOf('artifact', facts).length;
    if (count >= MAX_ARTIFACTS_PER_CARD) {
      return refuse('artifact', invalid(`A card holds at most ${MAX_ARTIFACTS_PER_CARD} artifacts.`, 'artifacts'));
    }

    const shown = preview && omit(preview, ['commit']);
    const artifact = { id: `${card.id}.a${count + 1}`, kind, name, mediaType, size: bytes.length, shown };
    const summary = shown ? `A screenshot: ${shown.caption}` : `The ${kind} ${name}.`;
    const signed = { outcome: 'attached', summary, by: signatureOf(actor), at: now } as const;
    const evidence = { kind: 'artifact', ...subjectOf(card.sections, change), ...signed, artifact } as const;
    return {
      events: [
        { type: 'evidence_recorded', evidence, detail: artifact, bytes },
        ...(holds(card, actor, now) ? renewal(card, now) : []),
      ],
      answer: { id: artifact.id },
    };
  },
});
