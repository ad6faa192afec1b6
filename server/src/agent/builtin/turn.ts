import type { PromptResponse, SessionUpdate, StopReason } from '@agentclientprotocol/sdk';
import { Calls, SAME_CALLS } from './calls.js';
import { BYTES_A_TOKEN, COMPACT_ABOVE, compacted, split, SUMMARY_RULES, transcriptOf } from './compaction.js';
import { bytesOf, partsOf, text, wordsOf, type Message } from './messages.js';
import { ModelFailure } from './model-failure.js';
import type { Reply, Request } from './model.js';
import type { Session } from './session.js';

const NO_IMAGE = text('[An image, which the provider refused]');

/** The answer to one prompt: ask the model, do what it calls for, and ask again. */
export class Turn {
  private readonly usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
  /** The provider's count for the last request and its reply, and how many bytes those were. */
  private counted = { tokens: 0, bytes: 0 };

  constructor(
    private readonly session: Session,
    private readonly signal: AbortSignal,
  ) {}

  async play(): Promise<PromptResponse> {
    const stopReason = await this.loop().catch((error: unknown) => {
      if (this.signal.aborted) return 'cancelled' as const;
      throw error instanceof ModelFailure ? error.toRequestError() : error;
    });
    return { stopReason, ...{ usage: this.usage } };
  }

  private async loop(): Promise<StopReason> {
    const { history, model, options } = this.session.parts;
    const calls = new Calls(this.session, (await model.terms()).context, this.signal);
    for (let round = 0; round < options.maxRounds; round++) {
      if (this.usage.totalTokens >= options.maxTokens)
        return this.stop('max_tokens', `it has used its budget of ${options.maxTokens} tokens`);
      const reply = await this.think();
      const asked = reply.content.filter((part) => part.type === 'tool-call');
      if (asked.length === 0) return reasonFor(reply);
      history.add(...(await calls.answer(asked, reply)));
      this.signal.throwIfAborted();
      if (calls.isLooping) return this.stop('max_turn_requests', `it made the same call ${SAME_CALLS} times in a row`);
    }
    return this.stop('max_turn_requests', `it has reached its limit of ${options.maxRounds} rounds`);
  }

  private async think(): Promise<Reply> {
    const { history, model } = this.session.parts;
    const { context } = await model.terms();
    if (this.tokensInContext() > context * COMPACT_ABOVE) await this.compact(context);
    const reply = await this.ask().catch(async (error: unknown) => {
      if (!(error instanceof ModelFailure) || !(await this.mend(error, context))) throw error;
      return this.ask();
    });
    if (reply.content.length > 0) history.add({ role: 'assistant', content: reply.content });
    const tokens = (reply.usage.inputTokens.total ?? 0) + (reply.usage.outputTokens.total ?? 0);
    this.counted = { tokens, bytes: this.bytesToSend() };
    const cost = history.usd > 0 ? { amount: history.usd, currency: 'USD' } : null;
    await this.session.tell({ sessionUpdate: 'usage_update', used: this.tokensInContext(), size: context, cost });
    return reply;
  }

  private ask(): Promise<Reply> {
    const { session } = this;
    const onDelta: Request['onDelta'] = (kind, words) => session.tell(chunkOf(words, kind));
    return this.spend({ ...session.preamble(), messages: session.parts.history.messages, onDelta });
  }

  private async spend(request: Omit<Request, 'signal'>): Promise<Reply> {
    const { history, model } = this.session.parts;
    const reply = await model.ask({ ...request, signal: this.signal });
    // A budget must also hold where the provider counts nothing.
    const written = bytesOf([{ role: 'assistant', content: reply.content }]);
    this.usage.inputTokens += reply.usage.inputTokens.total ?? tokensOf(bytesOf(request.messages));
    this.usage.outputTokens += reply.usage.outputTokens.total ?? tokensOf(written);
    this.usage.totalTokens = this.usage.inputTokens + this.usage.outputTokens;
    history.usd += (await model.terms()).costOf(reply.usage) ?? 0;
    return reply;
  }

  /** Answers whether the request is worth sending again. */
  private async mend(failure: ModelFailure, context: number): Promise<boolean> {
    const { history } = this.session.parts;
    // The model's real limit is below what was just sent, whatever it was said to be.
    const limit = Math.min(context, this.tokensInContext() / 2);
    if (!failure.refusesImages || !history.messages.flatMap(partsOf).some(({ type }) => type === 'file'))
      return failure.isTooLong && this.compact(limit);
    history.replace(history.messages.map(withoutImages));
    return true;
  }

  private async compact(context: number): Promise<boolean> {
    const { history } = this.session.parts;
    const halves = split(history.messages, context);
    if (tokensOf(bytesOf(halves.older.slice(1))) < context / 10) return false;
    await this.session.tell(chunkOf('Summarising earlier messages, to make room.\n', 'reasoning'));
    const { content } = await this.spend({ system: SUMMARY_RULES, messages: [transcriptOf(halves.older, context)] });
    const summary = content.filter(({ type }) => type === 'text').map(wordsOf);
    if (summary.length === 0) return false;
    history.replace(compacted(halves, summary.join('\n')));
    this.session.guidance.forgetShown();
    this.counted = { tokens: 0, bytes: 0 };
    return true;
  }

  private bytesToSend(): number {
    return Buffer.byteLength(JSON.stringify(this.session.preamble())) + bytesOf(this.session.parts.history.messages);
  }

  /** The provider's last count, and an estimate of what has been added since. */
  private tokensInContext(): number {
    const { tokens, bytes } = this.counted;
    return tokens + tokensOf(this.bytesToSend() - (tokens > 0 ? bytes : 0));
  }

  private async stop(reason: StopReason, why: string): Promise<StopReason> {
    await this.session.tell(chunkOf(`\n\nThe agent stopped, because ${why}.`));
    return reason;
  }
}

const tokensOf = (bytes: number) => Math.ceil(bytes / BYTES_A_TOKEN);

const reasonFor = ({ finish }: Reply): StopReason =>
  finish === 'length' ? 'max_tokens' : finish === 'content-filter' ? 'refusal' : 'end_turn';

const chunkOf = (words: string, kind = 'text'): SessionUpdate => ({
  sessionUpdate: kind === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk',
  content: text(words),
});

const withoutImages = (message: Message): Message =>
  message.role === 'user'
    ? { ...message, content: message.content.map((part) => (part.type === 'file' ? NO_IMAGE : part)) }
    : message;
