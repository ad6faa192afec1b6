import { slackMessage, wecomMessage } from './chat.js';
import type { WebhookEvent } from './events.js';

/** What is wrong with an answer. */
export interface Complaint {
  error: string;
  /** The target will never take another message. */
  isGone?: boolean;
  restMs?: number;
}

interface Format {
  /** A URL on this host has the format, unless another is asked for. */
  host?: string;
  defaultEvents: string[];
  /** The least time between two messages, which keeps under the service's rate limit. */
  gapMs: number;
  bodyOf: (event: WebhookEvent) => object;
  /** For a service that reports failures in the body of a 200. */
  complaintIn?: (answer: string) => Complaint | undefined;
}

export type FormatName = 'standard' | 'slack' | 'wecom';

export const FORMATS: Record<FormatName, Format> = {
  standard: { defaultEvents: ['*'], gapMs: 0, bodyOf: (event) => event },
  slack: { host: 'hooks.slack.com', defaultEvents: ['card.needs_person'], gapMs: 1000, bodyOf: slackMessage },
  wecom: {
    host: 'qyapi.weixin.qq.com',
    defaultEvents: ['card.needs_person'],
    gapMs: 3100,
    bodyOf: wecomMessage,
    complaintIn: wecomComplaint,
  },
};

function wecomComplaint(answer: string): Complaint | undefined {
  const code = /"errcode"\s*:\s*(-?\d+)/.exec(answer)?.[1];
  if (code === '0') return undefined;
  if (code === '45009') return { error: 'WeCom is limiting the rate (errcode 45009).', restMs: 60_000 };
  if (code === '93000') return { error: 'WeCom does not know this URL (errcode 93000).', isGone: true };
  return { error: code ? `WeCom answered with errcode ${code}.` : "The answer has no errcode, so it is not WeCom's." };
}
