import { isUtf8 } from 'node:buffer';
import { invalid, type Refusal } from './refusal.js';

export const ARTIFACT_KINDS = ['screenshot', 'log'] as const;
export type ArtifactKind = (typeof ARTIFACT_KINDS)[number];

/** What is known of a screenshot that Sluice took itself. Only the caption is an agent's word. */
export interface Shown {
  caption: string;
  page: string;
  problems: string[];
}

export const MAX_ARTIFACT_BYTES = 10 * 1024 * 1024;
export const MAX_ARTIFACTS_PER_CARD = 100;

/** Git ignores this folder in every worktree, so a file here leaves the worktree clean. */
export const ARTIFACT_FOLDER = '.sluice-artifacts';

const holdsAt = (bytes: Buffer, offset: number, text: string) =>
  bytes.subarray(offset).toString('latin1', 0, text.length) === text;

/** Each is known by both of its ends, so that a file that was cut short is not taken for an image. */
const IMAGES: Record<string, (bytes: Buffer) => boolean> = {
  'image/png': (bytes) =>
    holdsAt(bytes, 0, '\x89PNG\r\n\x1a\n\0\0\0\rIHDR') && bytes.includes('IDAT') && holdsAt(bytes, -8, 'IEND'),
  'image/jpeg': (bytes) =>
    holdsAt(bytes, 0, '\xff\xd8\xff') && bytes.includes('\xff\xda', 0, 'latin1') && holdsAt(bytes, -2, '\xff\xd9'),
  'image/webp': (bytes) =>
    holdsAt(bytes, 0, 'RIFF') && holdsAt(bytes, 8, 'WEBPVP8') && bytes.readUInt32LE(4) + 8 === bytes.length,
};

/** The media type of a file that is what its kind claims. It goes by the content, never by the name. */
export function mediaTypeOf(kind: ArtifactKind, name: string, bytes: Buffer): string | Refusal {
  const refuse = (why: string) => invalid(`${name} is no ${kind}: ${why}.`, 'artifacts');
  if (bytes.length === 0) return refuse('it is empty');
  if (kind === 'screenshot') {
    return Object.keys(IMAGES).find((type) => IMAGES[type]?.(bytes)) ?? refuse('it is not a whole PNG, JPEG or WebP');
  }
  if (!isUtf8(bytes) || bytes.includes(0)) return refuse('it is not UTF-8 text');
  return bytes.toString().trim() ? 'text/plain; charset=utf-8' : refuse('it is blank');
}
