import { difference, uniq } from 'es-toolkit';
import { ARTIFACT_FOLDER, type ArtifactKind } from '../artifact.js';
import { evidenceOf } from '../evidence.js';
import { list, short } from '../text.js';
import { met, missing, policyGate, stale, type PolicyInput } from './gate.js';

export const artifacts = policyGate(
  'What the lane asks for is attached to this commit: by default a screenshot, if UI files changed and can be previewed.',
  (input) => {
    const { facts, change, policy } = input;
    const asked = kindsAsked(input);
    if (asked.length === 0) return met('None is needed.');

    const all = evidenceOf('artifact', facts);
    const attached = all.filter(({ commit }) => commit === change.commit).map(({ artifact }) => artifact.kind);
    const lacking = difference(asked, attached);
    if (lacking.length === 0) return { ...met(`Attached: ${list(asked)}.`), commit: change.commit };

    const preview = lacking.includes('screenshot') && policy.preview ? ` The preview is \`${policy.preview}\`.` : '';
    const remedy = `Save it in the worktree's ${ARTIFACT_FOLDER}/ folder, and call attach_artifact.${preview}`;
    const earlier = all.findLast(({ artifact }) => lacking.includes(artifact.kind));
    if (!earlier) return missing(`No ${lacking.join(' and no ')} is attached.`, remedy);
    const message = `The ${earlier.artifact.kind} is of ${short(earlier.commit)}, and the card is now at ${short(change.commit)}.`;
    return { ...stale(message, remedy), commit: earlier.commit };
  },
);

function kindsAsked({ from, to, change, policy }: PolicyInput): ArtifactKind[] {
  const byDefault: ArtifactKind[] = change.touchesUi && policy.preview ? ['screenshot'] : [];
  const asking = [...(from.exit.includes('artifacts') ? [from] : []), ...(to.entry.includes('artifacts') ? [to] : [])];
  return uniq(asking.flatMap((lane) => lane.artifacts ?? byDefault));
}
