import { Command, InvalidArgumentError, Option } from 'commander';
import {
  ENDPOINT_RULE,
  endpointIn,
  LEAST_CONTEXT,
  MODEL_APIS,
  USUAL_ENDPOINTS,
  type ModelApi,
  type ModelSettings,
} from '../../protocol/model.js';

export interface Options extends Omit<ModelSettings, 'model'> {
  model?: string;
  keyEnv: string;
  maxRounds: number;
  maxTokens: number;
  mcp?: string;
}

const KEY_VARIABLES: Record<ModelApi, string> = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  compatible: 'SLUICE_MODEL_KEY',
};

const atLeast = (least: number) => (typed: string) => {
  if (typed.trim() !== '' && Number.isFinite(Number(typed)) && Number(typed) >= least) return Number(typed);
  throw new InvalidArgumentError(`It must be a number, and at least ${least}.`);
};

function address(typed: string): string {
  const endpoint = endpointIn(typed);
  if (endpoint) return endpoint;
  throw new InvalidArgumentError(`It ${ENDPOINT_RULE}.`);
}

export function readOptions(words: string[]): Options {
  const given = new Command('sluice acp')
    .description("Sluice's own coding agent. It speaks ACP on standard input and output.")
    .addOption(new Option('--api <name>', 'the wire format').choices(MODEL_APIS).default('anthropic'))
    .option('--endpoint <url>', "by default the provider's own, or a local Ollama's", address)
    .option('--model <name>', 'as the provider calls it')
    .option('--key-env <name>', `the variable with the key (default: ${Object.values(KEY_VARIABLES).join(', or ')})`)
    .option('--context <tokens>', "the model's limit, if it is not a well-known one", atLeast(LEAST_CONTEXT))
    .option('--input-price <usd>', 'for a million tokens', atLeast(0))
    .option('--output-price <usd>', 'for a million tokens', atLeast(0))
    .option('--max-rounds <count>', 'requests for one prompt', atLeast(1), 200)
    .option('--max-tokens <count>', 'tokens sent and received for one prompt', atLeast(1), 10_000_000)
    .option('--mcp <file>', 'more MCP servers, as {"mcpServers": {NAME: {command, args, env} or {url, headers}}}')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse(words, { from: 'user' })
    .opts<Omit<Options, 'endpoint' | 'keyEnv'>>();
  return { endpoint: USUAL_ENDPOINTS[given.api], keyEnv: KEY_VARIABLES[given.api], ...given };
}
