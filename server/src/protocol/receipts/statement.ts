import type { KeyObject } from 'node:crypto';
import { invalid, Refusal } from '../refusal.js';
import { jsonIn } from '../text.js';
import { fieldsOf, openEnvelope } from './envelope.js';
import type { Predicate } from './predicate.js';

const TYPES = { _type: 'https://in-toto.io/Statement/v1', predicateType: 'urn:sluice:receipt:v1' };

export interface LandedCommit {
  commit: string;
  tree: string;
  /** Its first parent. */
  parent: string | null;
}

/** The header of a commit, as `git cat-file commit` prints it. */
export function readCommit(commit: string, object: string): LandedCommit {
  const [, tree = '', parent = null] = /^tree (\w+)\n(?:parent (\w+)\n)?/.exec(object) ?? [];
  return { commit, tree, parent };
}

export type Statement = ReturnType<typeof statementOf>;

export const statementOf = (predicate: Predicate) => ({
  ...TYPES,
  subject: [
    { name: predicate.card.id, digest: { gitCommit: predicate.landing.commit, gitTree: predicate.landing.tree } },
  ],
  predicate,
});

/** What a receipt says, if this key signed it. Only Sluice signs these types, so the rest of its shape is known. */
export function openReceipt(text: string, publicKey: KeyObject): Statement | Refusal {
  const payload = openEnvelope(text, publicKey);
  if (payload instanceof Refusal) return payload;
  const statement = jsonIn(payload.toString());
  const { _type, predicateType } = fieldsOf(statement);
  return _type === TYPES._type && predicateType === TYPES.predicateType
    ? (statement as Statement)
    : invalid(`It is not an in-toto statement of the type ${TYPES.predicateType}.`);
}
