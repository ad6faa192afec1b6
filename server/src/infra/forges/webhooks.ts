import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { forbidden, invalid, type Refusal } from '../../protocol/refusal.js';
import { jsonIn } from '../../protocol/text.js';
import type { ForgeKind, Hint } from './forge.js';
import { hintsIn } from './webhook-hints.js';

export interface Webhook {
  /** The same when the forge sends it again. */
  id: string;
  hints: Hint[];
}

/** The first of these headers that was sent, or nothing. */
type Header = (...names: string[]) => string;

interface Dialect {
  event: string[];
  id: string[];
  isSigned(secret: string, header: Header, body: Buffer): boolean;
}

const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest();
const hmac = (key: string | Buffer) => createHmac('sha256', key);
/** Digests are compared, so that the time taken does not even tell the length. */
const same = (one: string, other: string) => timingSafeEqual(sha256(one), sha256(other));

const SIGNING_TOKEN = 'whsec_';

/** GitLab's signing token follows Standard Webhooks. Its time is not judged, since a replayed hint does no harm. */
function hasStandardSignature(secret: string, header: Header, body: Buffer): boolean {
  const key = Buffer.from(secret.slice(SIGNING_TOKEN.length), 'base64');
  if (!secret.startsWith(SIGNING_TOKEN) || key.length === 0) return false;
  const signed = hmac(key).update(`${header('webhook-id')}.${header('webhook-timestamp')}.`);
  const expected = `v1,${signed.update(body).digest('base64')}`;
  const signatures = header('webhook-signature').split(' ');
  return signatures.some((signature) => same(signature, expected));
}

const DIALECTS: Record<ForgeKind, Dialect> = {
  github: {
    event: ['x-github-event'],
    id: ['x-github-delivery'],
    isSigned: (secret, header, body) =>
      same(header('x-hub-signature-256'), `sha256=${hmac(secret).update(body).digest('hex')}`),
  },
  gitlab: {
    event: ['x-gitlab-event'],
    id: ['webhook-id', 'idempotency-key'],
    isSigned: (secret, header, body) =>
      same(header('x-gitlab-token'), secret) || hasStandardSignature(secret, header, body),
  },
  gitea: {
    event: ['x-forgejo-event', 'x-gitea-event'],
    id: ['x-forgejo-delivery', 'x-gitea-delivery'],
    isSigned: (secret, header, body) =>
      same(header('x-forgejo-signature', 'x-gitea-signature'), hmac(secret).update(body).digest('hex')),
  },
};

/** `headers` are in lower case, as Node gives them. Nothing of the body is parsed until it is known to be the forge's. */
export function readWebhook(
  kind: ForgeKind,
  secret: string,
  headers: IncomingHttpHeaders,
  rawBody: Buffer,
): Webhook | Refusal {
  const dialect = DIALECTS[kind];
  const header: Header = (...names) => String(names.map((name) => headers[name]).find(Boolean) ?? '');
  if (secret === '' || !dialect.isSigned(secret, header, rawBody)) {
    return forbidden("The webhook is not signed with this board's webhook secret.");
  }

  // GitHub's form for a new webhook starts with the content type of an HTML form.
  const text = rawBody.toString();
  const payload = jsonIn(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text);
  if (payload === undefined)
    return invalid("The webhook's body is not JSON. Set its content type to application/json.");

  const id = header(...dialect.id);
  return {
    id: /^[\w-]{1,100}$/.test(id) ? id : sha256(rawBody).toString('hex'),
    hints: hintsIn(kind, header(...dialect.event), payload),
  };
}
