import { Option, type Command } from 'commander';
import type { Finding } from '../../app/agents/finding.js';
import { MODEL_APIS, type ModelSettings } from '../../protocol/model.js';
import { oneLine } from '../../protocol/text.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output } from '../output.js';
import { readSecret } from '../secret-input.js';

const FIELDS = 'api endpoint model context inputPrice outputPrice hasKey';
const RESULT = `{ ... on AgentModel { ${FIELDS} } ${REFUSAL} }`;

const ABOUT = `
The key is never an argument. Without --key, the stored one stays if the endpoint is the same.

Examples:
  sluice agent model set claude-sonnet-4-5 --api anthropic --key
  sluice agent model set qwen3-coder --api compatible --context 32000`;

type Shown = ModelSettings & { hasKey: boolean };
type SetOptions = Partial<Record<'api' | 'endpoint' | 'context' | 'inputPrice' | 'outputPrice', string>> & {
  key?: true;
};

export function addAgentModel(agent: Command): void {
  const model = agent.command('model').description("choose the model of Sluice's own agent, whose id is sluice");
  model.command('show', { isDefault: true }).description('show it').action(show);
  model
    .command('set')
    .description('choose it, for the runs that start from now on')
    .argument('<model>', 'as the provider calls it')
    .addOption(new Option('--api <name>', 'the wire format').choices(MODEL_APIS).makeOptionMandatory())
    .option('--endpoint <url>', "by default the provider's own, or a local Ollama's")
    .option('--key', 'ask for the key, or read it from standard input')
    .option('--context <tokens>', "the model's limit, if it is not a well-known one")
    .option('--input-price <usd>', 'for a million tokens')
    .option('--output-price <usd>', 'for a million tokens')
    .addHelpText('after', ABOUT)
    .action(set);
  model.command('test').description('play one short turn with it').action(test);
  model.command('remove').description('forget it and its key').action(remove);
}

const lineOf = ({ model, endpoint, api, hasKey }: Shown) =>
  oneLine(`${model} at ${endpoint} (${api}, ${hasKey ? 'with a' : 'with no'} key)`);

async function show(): Promise<void> {
  const shown = await query<Shown | null>(`{ result: agentModel { ${FIELDS} } }`);
  output.result(shown, shown ? lineOf(shown) : 'No model has been chosen. Choose one with: sluice agent model set');
}

async function set(model: string, { api, endpoint, key, ...numbers }: SetOptions, self: Command): Promise<void> {
  const amounts = Object.entries(numbers).map(([name, typed]) => {
    if (!/^\d+(\.\d+)?$/.test(typed.trim())) self.error(`error: ${typed} is not a number`);
    return [name, Number(typed)] as const;
  });
  const choice = { model, api, endpoint, key: key && (await readSecret('Key')), ...Object.fromEntries(amounts) };
  const operation = `mutation ($choice: ModelChoice!) { result: setAgentModel(choice: $choice) ${RESULT} }`;
  const shown = await mutate<Shown>(operation, { choice });
  output.result(shown, `The agent sluice now calls ${lineOf(shown)}. Try it with: sluice agent model test`);
}

async function test(): Promise<void> {
  const { findings } = await mutate<{ findings: Finding[] }>(
    `mutation { result: testAgentModel { ... on Checkup { findings { check state message remedy } } ${REFUSAL} } }`,
  );
  const ok = findings.every(({ state }) => state === 'ok');
  const lines = findings.map(({ check, message, remedy }) => oneLine(`${check}: ${message} ${remedy ?? ''}`));
  output.result({ ok, findings }, lines.join('\n'));
  if (!ok) process.exitCode = 1;
}

async function remove(): Promise<void> {
  const shown = await mutate<Shown>(`mutation { result: removeAgentModel ${RESULT} }`);
  output.result(shown, `Forgot ${lineOf(shown)}.`);
}
