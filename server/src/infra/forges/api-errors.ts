import { z } from 'zod';
import { clip, inert, jsonIn, messageOf } from '../../protocol/text.js';
import { ForgeError } from './forge.js';

/** The forge answered, and said no. */
export class ForgeRefusal extends ForgeError {
  constructor(
    message: string,
    status: number,
    /** The forge's own words. */
    readonly said: string,
  ) {
    super(message, status);
  }
}

export const refusedWith = (error: unknown, ...statuses: number[]): error is ForgeRefusal =>
  error instanceof ForgeRefusal && statuses.includes(error.status ?? 0);

const words = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.unknown().transform((value) => JSON.stringify(value)),
]);
const sentences = z.union([z.array(words), words.transform((one) => [one])]).nullish();
const Complaint = z.object({ message: sentences, errors: sentences, error: sentences, error_description: sentences });

/** What an error's body says. A proxy's page of HTML says nothing. */
export function complaintIn(body: string, token: string): string {
  const parts = Object.values(Complaint.safeParse(jsonIn(body)).data ?? {}).flatMap((part) => part ?? []);
  return clip(inert(parts.join(': ')).replaceAll(token, '[token]').replace(/\s+/g, ' ').replace(/\.$/, ''), 500);
}

export function adviceFor(status: number, headers: Headers, needs: string): string {
  if (status === 401) return 'The credential is wrong, expired or revoked. Connect the board again with a new one.';
  if (status === 404) return 'Check the address and the repository, and that the credential may see it.';
  if (status >= 500) return 'The fault is on its side.';
  if (status !== 403) return '';
  if (headers.has('x-github-sso')) return "Authorize the token for the organization's single sign-on.";
  const accepted = headers.get('x-accepted-github-permissions');
  return `The credential needs ${accepted ? `the permission ${accepted}` : needs}.`;
}

/** Node's fetch says only "fetch failed", and keeps the reason in its cause. */
export function whyUnreachable(error: unknown): string {
  const { cause = error } = error as { cause?: unknown };
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  if (!/self.signed|unable to (verify|get)/i.test(reason)) return reason;
  return `${reason}. If it has a private certificate authority, name its file in NODE_EXTRA_CA_CERTS`;
}
