import { isNotNil, kebabCase, omitBy, pickBy } from 'es-toolkit';
import type { Agent } from './agent.js';
import { Schema, TEXT } from './documents/schema.js';
import { ENDPOINT_RULE, endpointIn, LEAST_CONTEXT, MODEL_APIS, USUAL_ENDPOINTS, type ModelSettings } from './model.js';
import { invalid, Refusal } from './refusal.js';

/** The one agent that is given the server's model and its key. */
export const OWN_AGENT = 'sluice';

/** Whether it is `sluice acp`, under any id. */
export const isBuiltIn = ({ command, args = [] }: Agent) => command === 'sluice' && args[0] === 'acp';

const names = (option: string, { args = [] }: Agent) => args.some((word) => word.split('=')[0] === option);

/** With an endpoint of its own it does not, since the key is for another. */
export const takesServerModel = (agent: Agent) =>
  agent.id === OWN_AGENT && isBuiltIn(agent) && !names('--endpoint', agent);

export const namesModel = (agent: Agent) => names('--model', agent);

/** By these, a board's admin could turn the server's key to a listener of their own. */
export const besideKey = (secrets: Record<string, string>) =>
  omitBy(secrets, (_, name) =>
    /^(HTTPS?_PROXY|NODE_TLS_\w+|NODE_EXTRA_CA_CERTS|OPENSSL_\w+)$/i.test(name),
  ) as typeof secrets;

/** The agent's own arguments come last, and so win. A board's secret that has a provider's usual name is left alone. */
export function withModel(agent: Agent, settings: ModelSettings): Agent {
  const flags = Object.entries(pickBy(settings, isNotNil)).map(([name, value]) => `--${kebabCase(name)}=${value}`);
  return { ...agent, args: ['acp', ...flags, '--key-env=SLUICE_MODEL_KEY', ...(agent.args?.slice(1) ?? [])] };
}

export interface ModelChoice extends Omit<ModelSettings, 'api' | 'endpoint'> {
  api: string;
  endpoint?: string | null;
  /** Left out, it is the stored one if the endpoint is the same. Empty, there is none. */
  key?: string | null;
}

const PRICE = { type: 'number', minimum: 0, maximum: 100_000 };

const choiceSchema = new Schema<ModelChoice & Pick<ModelSettings, 'api'>>({
  type: 'object',
  required: ['api', 'model'],
  properties: {
    api: { enum: MODEL_APIS },
    endpoint: { type: 'string', maxLength: 1000 },
    model: { ...TEXT, maxLength: 200 },
    key: { type: 'string', maxLength: 8000 },
    context: { type: 'integer', minimum: LEAST_CONTEXT },
    inputPrice: PRICE,
    outputPrice: PRICE,
  },
});

export function readModelChoice(given: ModelChoice): { settings: ModelSettings; key: string | undefined } | Refusal {
  const choice = choiceSchema.read({ value: pickBy({ ...given, api: given.api.trim().toLowerCase() }, isNotNil) });
  if (choice instanceof Refusal) return choice;
  const { api, context, inputPrice, outputPrice } = choice;
  const endpoint = choice.endpoint?.trim() ? endpointIn(choice.endpoint) : USUAL_ENDPOINTS[api];
  const key = choice.key?.trim();
  if (!endpoint) return invalid(`The endpoint ${ENDPOINT_RULE}.`);
  if (key && /[^!-~]/.test(key))
    return invalid('The key holds a space or another character that no key has. Copy it again.');
  if ((inputPrice === undefined) !== (outputPrice === undefined)) return invalid('Give both prices, or neither.');
  return { settings: { api, endpoint, model: choice.model.trim(), context, inputPrice, outputPrice }, key };
}
