import type { Command } from 'commander';
import { failed, found, type Finding } from '../../app/agents/finding.js';
import { Config } from '../../infra/config/config.js';
import { dataFolder, setting } from '../../infra/config/paths.js';
import { mutate, REFUSAL } from '../client.js';
import { Failure, output, table } from '../output.js';
import { isNoServer, shippedAgents } from './known-agents.js';

const CHECKUP = `mutation { result: checkup { ... on Checkup { findings { check state message remedy } } ${REFUSAL} } }`;

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description(
      "check git, Postgres, the sandbox, containers, Chromium, the forges, and each agent's start and sign-in; it calls no model",
    )
    .action(doctor);
}

async function doctor(): Promise<void> {
  const findings = await output.meanwhile('Starting each installed agent…', examine(), 2000);
  const ok = findings.every(({ state }) => state !== 'failed');
  const rows = findings.flatMap(({ check, state, message, remedy }) => [
    [state === 'failed' ? 'FAILED' : state, check, message],
    ...(remedy ? [['', '', remedy]] : []),
  ]);
  output.result({ ok, findings }, table(rows));
  if (!ok) process.exitCode = 1;
}

async function examine(): Promise<Finding[]> {
  try {
    return (await mutate<{ findings: Finding[] }>(CHECKUP)).findings;
  } catch (error) {
    const isBroken = error instanceof Failure && error.code === 'failed' && !setting('URL');
    if (!isBroken && !isNoServer(error)) throw error;
    const server = isBroken
      ? failed('server', error.message, 'Read its log, and start it again with: sluice up')
      : found('server', 'unused', "None is running, so these are this shell's findings, for the shipped agents only.");
    return [server, ...(await examineHere())];
  }
}

async function examineHere(): Promise<Finding[]> {
  const [{ checkup }, { Catalog }, { Executors }] = await Promise.all([
    import('../../app/agents/checkup.js'),
    import('../../infra/config/catalog.js'),
    import('../../infra/executors/executors.js'),
  ]);
  const config = new Config(dataFolder(), setting('DATABASE_URL') ?? '');
  const executors = new Executors(config, new Catalog());
  return checkup({
    config,
    executors,
    secretsOf: () => Promise.resolve({}),
    agents: await shippedAgents(),
    boards: [],
  });
}
