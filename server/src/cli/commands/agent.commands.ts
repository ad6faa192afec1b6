import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Agent } from '../../protocol/agent.js';
import { repeated } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';

const FIELDS = 'id name command args env mode';

const ABOUT = `
An agent sees only common variables such as PATH and HOME, and those that --env names, taken from the server's own
environment. Adding an id again replaces it.

Example:
  sluice agent add gemini --env GEMINI_API_KEY -- gemini --acp`;

export function addAgentCommands(program: Command): void {
  const agent = program.command('agent').description('say how to launch programs that speak ACP');
  agent
    .command('add')
    .description('add an agent')
    .usage('<id> [options] -- <command> [arg...]')
    .argument('<id>', 'what boards call it')
    .argument('<command>', 'the program')
    .argument('[arg...]', 'its arguments')
    .option('--env <name>', 'a variable that it may see; repeat for more', repeated)
    .option('--mode <id>', 'the ACP session mode in which it asks before it acts')
    .addHelpText('after', ABOUT)
    .action(addAgent);
  agent.command('list').description('list the agents').action(listAgents);
}

/** The agent runs in a card's worktree, where a file that was named from here would not be found. */
const anchored = (word: string) =>
  !isAbsolute(word) &&
  /^[\w./@-]{1,200}$/.test(word) &&
  /[./]/.test(word) &&
  statSync(word, { throwIfNoEntry: false })?.isFile()
    ? resolve(word)
    : word;

const commandLine = ({ command, args }: Agent) => [command, ...(args ?? [])].join(' ');

async function addAgent(id: string, command: string, args: string[], options: Pick<Agent, 'env' | 'mode'>) {
  const agent = await mutate<Agent>(
    `mutation ($id: String!, $command: String!, $args: [String!], $env: [String!], $mode: String) {
      result: addAgent(id: $id, command: $command, args: $args, env: $env, mode: $mode) { ... on Agent { ${FIELDS} } ${REFUSAL} }
    }`,
    { id: id.toLowerCase(), command: anchored(command), args: args.map(anchored), ...options },
  );
  output.result(agent, `Added the agent ${agent.id}: ${commandLine(agent)}`);
}

async function listAgents(): Promise<void> {
  const agents = await query<Agent[]>(`{ result: agents { ${FIELDS} } }`);
  output.result(agents, table([['ID', 'COMMAND'], ...agents.map((agent) => [agent.id, commandLine(agent)])]));
}
