import { inert } from '../text.js';
import type { WebhookEvent } from './events.js';

const WECOM_BYTES = 2048;
const WECOM_TITLE_BYTES = 600;

/**
 * Other people's text, as one line that can do nothing. Both services take mentions and links from angle brackets, and
 * WeCom has no way to escape those. A zero-width space breaks up `@all` and addresses, which clients pick out unasked.
 */
const disarmed = (text: string) =>
  inert(text)
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/\s+/g, ' ')
    .replaceAll('<', '‹')
    .replaceAll('>', '›')
    .replace(/@|:(?=\/\/)|\.(?=[a-z]{2})/gi, '$&\u200B')
    .trim();

function partsOf({ type, data: { board, card, message } }: WebhookEvent) {
  const what = type === 'card.needs_person' ? 'needs a person' : type.replace(/^card\./, '').replace(/[._]/g, ' ');
  return {
    /** Only Sluice's own words. A card's id names its board. */
    headline: card ? `${card.id}${type === 'card.needs_person' ? '' : ':'} ${what}` : `${board}: ${what}`,
    title: disarmed(card?.title ?? ''),
    why: disarmed(message),
    link: card?.url,
  };
}

const lines = (...all: (string | null | undefined)[]) => all.filter(Boolean).join('\n');

const forSlack = (text: string) => text.replaceAll('&', '&amp;');

export function slackMessage(event: WebhookEvent): object {
  const { headline, title, why, link } = partsOf(event);
  const heading = link ? `*<${forSlack(link)}|${headline}>*` : `*${headline}*`;
  return {
    // A phone's notification shows this, and the channel shows the blocks.
    text: forSlack(lines(headline, title, why)),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: 'section', text: { type: 'mrkdwn', text: heading, verbatim: true } },
      { type: 'section', text: { type: 'plain_text', text: lines(title, why) || headline, emoji: false } },
    ],
  };
}

/** As `text`, since WeCom's Markdown cannot be escaped. */
export function wecomMessage(event: WebhookEvent): object {
  const { headline, title, why, link } = partsOf(event);
  const head = lines(headline, clipBytes(title, WECOM_TITLE_BYTES));
  const room = WECOM_BYTES - Buffer.byteLength(`${lines(head, link)}\n`);
  return { msgtype: 'text', text: { content: lines(head, clipBytes(why, room), link) } };
}

function clipBytes(text: string, most: number): string {
  if (Buffer.byteLength(text) <= most) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(most - Buffer.byteLength('…')));
  return `${text.slice(0, read)}…`;
}
