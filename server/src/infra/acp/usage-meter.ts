import type { PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk';
import { sumBy } from 'es-toolkit';
import { field } from '../../protocol/documents/field.js';
import type { Reported } from '../../protocol/usage.js';
import { hasEnded } from './open-calls.js';

const TOKEN_PARTS = ['inputTokens', 'outputTokens', 'cachedReadTokens', 'cachedWriteTokens'];

const amount = (value: unknown) => (typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0);

const tokensIn = (usage: unknown) =>
  amount(field(usage, 'totalTokens')) || sumBy(TOKEN_PARTS, (part) => amount(field(usage, part)));

/**
 * Adds up what one agent process has used. A turn's tokens are told in up to three ways, any of which may fall
 * short, so the highest counts:
 * - `usage_update` gives the size of the context. Each request sends the whole context, so the sizes are summed, one
 *   for each request. A request may be reported more than once, and the next begins after a tool call has ended.
 * - Qwen puts each request's count in the `_meta` of a chunk.
 * - The prompt's result has the turn's total, or with OpenCode only the last request's.
 */
export class UsageMeter {
  private earlierTurns = 0;
  private turn = newTurn();
  private usd = 0;
  /** The session's cost when it was last reported. */
  private lastCost = 0;

  /** Nothing is free, so a zero is an agent that does not know its price or count. */
  get total(): Reported {
    return { tokens: Math.round(this.earlierTurns + this.tokensOfTurn()) || null, usd: this.usd || null };
  }

  /**
   * The agent's next cost includes what the session cost before, of which `spent` is on record. What a killed run
   * never reported falls to this one, so that no budget misses it.
   */
  continueFrom(spent = 0): void {
    this.lastCost ||= spent;
  }

  /** What an agent reports between turns is the past: a context that it holds, and a cost that it had. */
  hearOfPast(update: SessionUpdate): void {
    this.lastCost = costIn(update) ?? this.lastCost;
  }

  beginTurn(): void {
    this.earlierTurns += this.tokensOfTurn();
    this.turn = newTurn();
  }

  hear(update: SessionUpdate): void {
    const { turn } = this;
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      if (hasEnded(update)) turn.isBetweenRequests = true;
      else if (update.sessionUpdate === 'tool_call') turn.isBetweenRequests = false;
    } else if (update.sessionUpdate === 'agent_message_chunk') {
      turn.counted += tokensIn(field(update._meta, 'usage'));
    } else if (update.sessionUpdate === 'usage_update') {
      if (turn.isBetweenRequests) turn.earlierRequests += turn.request;
      turn.request = turn.isBetweenRequests ? amount(update.used) : Math.max(turn.request, amount(update.used));
      turn.isBetweenRequests = false;
      this.addCost(costIn(update));
    }
  }

  endTurn(result: PromptResponse): void {
    this.turn.stated = tokensIn(field(result, 'usage'));
  }

  private addCost(cost: number | undefined): void {
    if (cost === undefined) return;
    // A cost that falls has started again from nothing.
    this.usd += cost >= this.lastCost ? cost - this.lastCost : cost;
    this.lastCost = cost;
  }

  private tokensOfTurn(): number {
    const { earlierRequests, request, counted, stated } = this.turn;
    return Math.max(earlierRequests + request, counted, stated);
  }
}

const newTurn = () => ({ earlierRequests: 0, request: 0, isBetweenRequests: false, counted: 0, stated: 0 });

function costIn(update: SessionUpdate): number | undefined {
  const cost = update.sessionUpdate === 'usage_update' ? update.cost : undefined;
  return (cost?.currency.toUpperCase() === 'USD' && amount(cost.amount)) || undefined;
}
