import type { ForgeAddress } from '../../infra/forges/forge.js';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';

/** Forges take a repository's name in any case. */
export const sourceOf = ({ url, repository }: ForgeAddress) => `${url}/${repository}`.toLowerCase();

const NUMBER = /^#?([1-9]\d{0,8})$/;
const ISSUE_PAGE = /^(https?:\/\/[^?#]+?)(?:\/-)?\/(?:issues|work_items)\/([1-9]\d{0,8})\/?(?:[?#].*)?$/i;

/** The issue that a person means. An address is only read, and never fetched. */
export function issueNumberIn(typed: string, address: ForgeAddress): number | Refusal {
  const text = typed.trim();
  const number = NUMBER.exec(text)?.[1];
  if (number) return Number(number);
  const [, source, inAddress] = ISSUE_PAGE.exec(clip(text, 2000)) ?? [];
  if (!source) return invalid(`"${clip(text, 80)}" is neither an issue's number nor its address.`);
  return source.toLowerCase() === sourceOf(address)
    ? Number(inAddress)
    : invalid(`${clip(text, 200)} is not in the board's repository, ${address.url}/${address.repository}.`);
}
