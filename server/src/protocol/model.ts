export const MODEL_APIS = ['anthropic', 'openai', 'compatible'] as const;
export type ModelApi = (typeof MODEL_APIS)[number];

/** The model that Sluice's own agent calls. */
export interface ModelSettings {
  api: ModelApi;
  endpoint: string;
  model: string;
  /** In tokens. */
  context?: number | null;
  /** In US dollars for a million tokens. */
  inputPrice?: number | null;
  outputPrice?: number | null;
}

export const USUAL_ENDPOINTS: Record<ModelApi, string> = {
  anthropic: 'https://api.anthropic.com/v1',
  openai: 'https://api.openai.com/v1',
  compatible: 'http://127.0.0.1:11434/v1',
};

export const LEAST_CONTEXT = 8000;

/** The name of the ACP sign-in by which a client hands over the key, and of the `_meta` entry that holds it. */
export const KEY_METHOD = 'api-key';

/** In a session's `_meta`: the board's `deny` and `ask` rules, since the agent reads in its folder unasked. */
export const GUARDING_RULES = 'sluice/guardingRules';

/** The address that requests' paths are added to, from any of the forms in which providers' docs give it. */
export function endpointIn(typed: string): string | undefined {
  const url = URL.canParse(typed.trim()) ? new URL(typed.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  return (
    url.origin +
    (url.pathname.replace(/(?<!\/)\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '') || '/v1')
  );
}

export const ENDPOINT_RULE = 'must be an http or https address, with no password or query in it';
