import { existsSync, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Command } from 'commander';
import type { AgentView, NewAgent } from '../../app/boards/agents.service.js';
import type { Agent } from '../../protocol/agent.js';
import { list } from '../../protocol/text.js';
import { readText, repeated } from '../arguments.js';
import { mutate, REFUSAL } from '../client.js';
import { output, table } from '../output.js';
import { installAgent } from './agent-install.js';
import { addAgentModel } from './agent-model.js';
import { AGENT_FIELDS, knownAgents } from './known-agents.js';

const RESULT = `{ ... on Agent { ${AGENT_FIELDS} } ${REFUSAL} }`;

const ABOUT = `
An agent sees only common variables such as PATH and HOME, and those that --env names, taken from the server's own
environment. Adding an id again replaces it. The id of a shipped agent keeps what you do not give.

Examples:
  sluice agent add goose --env OPENAI_API_KEY --state ~/.config/goose -- goose acp
  sluice agent add goose.yaml`;

type AddOptions = Pick<Agent, 'env' | 'mode' | 'state'>;

export function addAgentCommands(program: Command): void {
  const agent = program.command('agent').description('install and add programs that speak ACP');
  agent.command('list').description('list the agents, and whether each is installed').action(listAgents);
  agent
    .command('install')
    .description("install an agent's pinned package in the data folder, with npm")
    .argument('<id>')
    .action(installAgent);
  agent
    .command('add')
    .description('add an agent, by its command or from a YAML file')
    .usage('<id> [options] -- <command> [arg...]\n       sluice agent add <file>')
    .argument('<id-or-file>', 'what boards call it; or its YAML file, with - for standard input')
    .argument('[command...]', 'the program and its arguments')
    .option('--env <name>', 'a variable that it may see; repeat for more', repeated)
    .option('--state <path>', 'where it keeps its sign-in and sessions; repeat for more', repeated)
    .option('--mode <id>', 'the ACP session mode in which it asks before it acts')
    .addHelpText('after', ABOUT)
    .action(addAgent);
  agent.command('remove').description('remove an agent that was added').argument('<id>').action(removeAgent);
  addAgentModel(agent);
}

/** The agent runs in a card's worktree, where a file that was named from here would not be found. */
const anchored = (word: string) =>
  !isAbsolute(word) &&
  /^[\w./@-]{1,200}$/.test(word) &&
  /[./]/.test(word) &&
  existsSync(word) &&
  statSync(word).isFile()
    ? resolve(word)
    : word;

const commandLine = ({ command, args }: Agent) => [command, ...(args ?? [])].join(' ');

async function addAgent(first: string, words: string[], options: AddOptions, self: Command): Promise<void> {
  const [command, ...args] = words.map(anchored);
  if (command === undefined && (!/^-$|[./]/.test(first) || Object.keys(options).length > 0)) {
    self.error('error: give an id and a command, or only a YAML file');
  }
  // An empty path, as an unset shell variable gives, is left for the server to refuse. Resolved, it is this folder.
  const state = options.state?.map((path) => (/^[^~$]/.test(path) ? resolve(path) : path));
  const input: NewAgent =
    command === undefined
      ? { yaml: await readText(first), fileName: first }
      : { id: first.toLowerCase(), command, ...(args.length > 0 && { args }), ...options, state };
  const agent = await mutate<AgentView>(
    `mutation ($id: String, $command: String, $args: [String!], $env: [String!], $state: [String!], $mode: String,
        $yaml: String, $fileName: String) {
      result: addAgent(id: $id, command: $command, args: $args, env: $env, state: $state, mode: $mode,
        yaml: $yaml, fileName: $fileName) ${RESULT}
    }`,
    input,
  );
  output.result(agent, `Added the agent ${agent.id}: ${commandLine(agent)}`);
  if (agent.path === null)
    output.note(`${agent.workers ? 'No worker finds' : 'The server does not find'} ${agent.command}. ${agent.advice}`);
}

async function removeAgent(id: string): Promise<void> {
  const agent = await mutate<AgentView>(`mutation ($id: String!) { result: removeAgent(id: $id) ${RESULT} }`, { id });
  output.result(agent, `Removed the agent ${agent.id}: ${commandLine(agent)}`);
}

async function listAgents(): Promise<void> {
  const { agents, hasServer } = await knownAgents();
  const rows = agents.map((agent) => {
    const { id, path, version, boards, workers } = agent;
    const where = workers ? ` on ${list(workers, 3)}` : '';
    return [id, path ? (version ?? 'yes') + where : 'no', boards.join(','), commandLine(agent)];
  });
  const advice = agents.flatMap((agent) => (agent.advice ? [`${agent.id}: ${agent.advice}`] : []));
  const columns = [['ID', 'INSTALLED', 'BOARDS', 'COMMAND'], ...rows];
  output.result(agents, [table(columns), '', ...advice].join('\n'));
  if (!hasServer) output.note('No server is running, so agents that were added are not shown.');
}
