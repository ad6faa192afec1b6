import type { FromSchema } from 'json-schema-to-ts';
import type { Problem } from '../protocol/documents/problem.js';

export const WAIVER = {
  type: ['object', 'null'],
  properties: { reason: { type: ['string', 'null'] }, expires_at: { type: ['string', 'null'] } },
} as const;

type WaiverEntry = NonNullable<FromSchema<typeof WAIVER>>;

export interface Waiver {
  reason: string;
  /** Its last day, as YYYY-MM-DD. Null is for ever. */
  expiresAt: string | null;
}

export const toWaiver = ({ reason, expires_at }: WaiverEntry): Waiver => ({
  reason: reason?.trim() ?? '',
  expiresAt: expires_at?.slice(0, 10) ?? null,
});

export function checkWaiver({ reason, expires_at, ...others }: WaiverEntry): Problem[] {
  // Other keys are allowed, but this slip would waive for ever.
  const mistyped = Object.keys(others).find((key) => /^exp|until$/i.test(key));
  if (mistyped && !expires_at) return [{ path: [mistyped], message: 'must be written expires_at' }];
  if (typeof expires_at === 'string') {
    return isDate(expires_at) ? [] : [{ path: ['expires_at'], message: 'must be a date, written as YYYY-MM-DD' }];
  }
  return reason?.trim() ? [] : [{ path: [], message: 'needs a reason or an expires_at' }];
}

function isDate(text: string): boolean {
  const day = /^\d{4}-\d\d-\d\d(?=$|[T ]\d)/i.exec(text)?.[0] ?? '';
  // Date takes 30 February for a day in March.
  return !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
}

/** `day` is YYYY-MM-DD. */
export const isWaived = ({ waiver }: { waiver: Waiver | null }, day: string) =>
  waiver !== null && (waiver.expiresAt === null || day <= waiver.expiresAt);

/** The day by this machine's own calendar, as YYYY-MM-DD. */
export const localDay = (time = new Date()) =>
  new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
