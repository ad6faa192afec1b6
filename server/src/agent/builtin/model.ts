import { setTimeout as delay } from 'node:timers/promises';
import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3FunctionTool,
  LanguageModelV3Prompt,
  LanguageModelV3ReasoningPart,
  LanguageModelV3StreamPart,
  LanguageModelV3TextPart,
  LanguageModelV3Usage,
} from '@ai-sdk/provider';
import { attempt, dropRightWhile, isPlainObject, once } from 'es-toolkit';
import type { ModelSettings } from '../../protocol/model.js';
import { inTurns, isNotBlank, type Call, type Message } from './messages.js';
import { ModelFailure } from './model-failure.js';
import { providerOf, termsOf } from './providers.js';

/** In seconds. A longer outage, or a longer wait, is for the client to sit out. */
const RETRY_WAITS = [0.5, 2];
const LONGEST_WAIT = 20;

const MOST_OUTPUT = 32_000;
const CACHED = { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } };

export interface Request {
  system: string;
  messages: readonly Message[];
  tools?: LanguageModelV3FunctionTool[];
  signal: AbortSignal;
  onDelta?: (kind: 'text' | 'reasoning', text: string) => Promise<void>;
}

type Passage = LanguageModelV3TextPart | LanguageModelV3ReasoningPart;

export interface Reply {
  content: (Passage | Call)[];
  /** The arguments of calls that were no JSON object. The call itself has none, since providers refuse to be sent them. */
  malformed: Map<Call, string>;
  finish: LanguageModelV3FinishReason['unified'];
  usage: LanguageModelV3Usage;
}

/** One model at one endpoint. It throws a `ModelFailure`. */
export class Model {
  readonly terms = once(() => termsOf(this.settings));

  constructor(
    private readonly settings: ModelSettings,
    private readonly key: () => string | undefined,
  ) {}

  async ask(request: Request): Promise<Reply> {
    const [provider, options] = await Promise.all([providerOf(this.settings, this.key()), this.optionsOf(request)]);
    for (let retries = 0; ; retries++) {
      let deltas = 0;
      try {
        return await read((await provider.doStream(options)).stream, async (kind, text) => {
          deltas++;
          await request.onDelta?.(kind, text);
        });
      } catch (cause) {
        request.signal.throwIfAborted();
        const failure = new ModelFailure(cause, this.settings.endpoint, this.key());
        const wait = Math.max(RETRY_WAITS[retries] ?? Infinity, failure.retryAfter ?? 0);
        // What the client has been shown cannot be taken back.
        if (!failure.mayPass || wait > LONGEST_WAIT || deltas > 0) throw failure;
        await delay(wait * 1000, undefined, { signal: request.signal });
      }
    }
  }

  private async optionsOf({ system, messages, tools, signal }: Request): Promise<LanguageModelV3CallOptions> {
    const sent = this.settings.api === 'compatible' ? inTurns(messages) : messages;
    const marked = sent.map((message, index) => (index === sent.length - 1 ? { ...message, ...CACHED } : message));
    const prompt: LanguageModelV3Prompt = [{ role: 'system', content: system.toWellFormed(), ...CACHED }, ...marked];
    // Only Anthropic insists on a number, and it counts that against the context.
    const room = Math.min(MOST_OUTPUT, Math.floor((await this.terms()).context / 5));
    const maxOutputTokens = this.settings.api === 'anthropic' ? room : undefined;
    return { prompt, tools, maxOutputTokens, abortSignal: signal, providerOptions: { openai: { store: false } } };
  }
}

async function read(stream: AsyncIterable<LanguageModelV3StreamPart>, onDelta: Required<Request>['onDelta']) {
  const content: Reply['content'] = [];
  const malformed: Reply['malformed'] = new Map();
  const open = new Map<string, Passage>();
  let end: Pick<Reply, 'finish' | 'usage'> | undefined;

  for await (const part of stream) {
    if (part.type === 'error') throw part.error;
    // Where a stream just stops, the library makes up an ending that gives no reason.
    if (part.type === 'finish' && (part.finishReason.raw ?? part.finishReason.unified !== 'other'))
      end = { finish: part.finishReason.unified, usage: part.usage };
    if (part.type === 'tool-call') {
      const { toolCallId, toolName, providerMetadata: providerOptions } = part;
      const [, input] = attempt((): unknown => JSON.parse(part.input.trim() || '{}'));
      const call: Call = {
        type: 'tool-call',
        toolCallId,
        // A model may make up a name that its provider would refuse to be sent back.
        toolName: toolName.replace(/[^\w-]/g, '_'),
        input: isPlainObject(input) ? input : {},
        providerOptions,
      };
      if (call.input !== input) malformed.set(call, part.input);
      content.push(call);
    }
    const type = part.type.startsWith('text-') ? 'text' : part.type.startsWith('reasoning-') ? 'reasoning' : undefined;
    if (!type || !('id' in part)) continue;
    const passage: Passage = open.get(`${type} ${part.id}`) ?? { type, text: '' };
    if (!content.includes(passage)) content.push(passage);
    open.set(`${type} ${part.id}`, passage);
    // Such as the signature without which a provider will not take its own reasoning back.
    if ('providerMetadata' in part) passage.providerOptions = part.providerMetadata ?? passage.providerOptions;
    if (!('delta' in part) || part.delta === '') continue;
    passage.text += part.delta;
    await onDelta(type, part.delta);
  }
  if (!end || end.finish === 'error') throw new Error('the stream disconnected before the answer was whole');
  // Providers refuse to be sent back a blank text, or reasoning that nothing follows.
  const kept = dropRightWhile(content.filter(isNotBlank), ({ type }) => type === 'reasoning');
  return { ...end, content: kept, malformed };
}
