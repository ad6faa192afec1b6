import { TimeoutError } from 'es-toolkit';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { signInAdvice, type Agent } from '../../protocol/agent.js';
import { messageOf } from '../../protocol/text.js';
import { failed, found, type Finding } from './finding.js';
import { inTrialSession, type Ground } from './trial.js';

/** A local model may first have to be loaded. */
const LIMIT_MS = 120_000;
const PROMPT = 'This is a test of the connection. Call the plan tool with one step, "Say hello". Then end your turn.';

const REMEDIES: Partial<Record<AgentFailure['kind'], string>> = {
  not_signed_in: 'Check the key.',
  usage_limit: "The key works. See to your provider's limits or billing.",
  provider_error: 'Check the endpoint, and that it can be reached from where agents run.',
};

/** One short turn of Sluice's own agent. In plan mode and an empty folder it can do nothing, so it needs no sandbox. */
export async function tryModel(agent: Agent, key: string | undefined, ground: Pick<Ground, 'config' | 'executors'>) {
  const seen = new Set<string>();
  const particulars = {
    key,
    mode: 'plan',
    limitMs: LIMIT_MS,
    variablesIn: (cwd: string) => ({ HOME: cwd, XDG_STATE_HOME: cwd }),
    onEntry: ({ kind }: { kind: string }) => void seen.add(kind),
  };
  const brief = { ...agent, args: [...(agent.args ?? []), '--max-rounds=2'] };
  try {
    await inTrialSession(brief, { ...ground, executor: 'host' }, particulars, (session) => session.prompt(PROMPT));
  } catch (error) {
    return findingOf(error, agent);
  }
  if (seen.has('tool')) return found('model', 'ok', 'It answers, and calls tools.');
  return failed('model', 'It answers, but called no tool when told to.', 'Choose a model that can call tools.');
}

function findingOf(error: unknown, agent: Agent): Finding {
  if (error instanceof TimeoutError)
    return failed('model', `It did not answer within ${LIMIT_MS / 1000} seconds.`, 'Check the endpoint.');
  const remedy = (error instanceof AgentFailure && REMEDIES[error.kind]) || "Check the model's name and the endpoint.";
  return failed('model', messageOf(error).replace(signInAdvice(agent), '').trim(), remedy);
}
