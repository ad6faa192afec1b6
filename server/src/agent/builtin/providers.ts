import type { LanguageModelV3, LanguageModelV3Usage } from '@ai-sdk/provider';
import type { ModelSettings } from '../../protocol/model.js';

/** For a model that nobody has described. */
const USUAL_CONTEXT = 128_000;
const MILLION = 1_000_000;

/** A redirect would take the key to an address that nobody chose. */
async function send(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const hasProxy = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  const isRemote = !/^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(new Request(url).url);
  const viaProxy = hasProxy && isRemote && (await import('./proxy.js')).fetchByProxy;
  return (viaProxy || fetch)(url, { ...init, redirect: 'manual' });
}

/** Only the one that is used is loaded. */
export async function providerOf({ api, endpoint, model }: ModelSettings, key?: string): Promise<LanguageModelV3> {
  // With no key at all, two of these would take one from the environment.
  const given = { baseURL: endpoint, apiKey: key ?? '', fetch: send };
  if (api === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(given)(model);
  if (api === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(given).responses(model);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  // The library keeps a call's signature under this name, and sends back only those under `google`.
  return createOpenAICompatible({ ...given, name: 'google', includeUsage: true })(model);
}

export interface Terms {
  context: number;
  /** Undefined if its prices are not known. */
  costOf: (usage: LanguageModelV3Usage) => number | undefined;
}

/** What the settings say of a model, and otherwise what is published for it at that endpoint. */
export async function termsOf({ endpoint, model, context, inputPrice, outputPrice }: ModelSettings): Promise<Terms> {
  const prices = endpoint.startsWith('https:') ? await import('@pydantic/genai-prices') : undefined;
  const listed = (usage: Record<string, number | undefined>) =>
    prices?.calcPrice(usage, model, { providerApiUrl: endpoint });
  return {
    context: context ?? listed({})?.model.context_window ?? USUAL_CONTEXT,
    costOf({ inputTokens: input, outputTokens: output }) {
      if (typeof inputPrice === 'number' && typeof outputPrice === 'number')
        return ((input.total ?? 0) * inputPrice + (output.total ?? 0) * outputPrice) / MILLION;
      const cached = { cache_read_tokens: input.cacheRead, cache_write_tokens: input.cacheWrite };
      return listed({ input_tokens: input.total, output_tokens: output.total, ...cached })?.total_price;
    },
  };
}
