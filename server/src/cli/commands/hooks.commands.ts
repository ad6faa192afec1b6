import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import which from 'which';
import { oneOf } from '../arguments.js';
import { install, uninstall } from '../hooks/install.js';
import { statusOf, type HookStatus } from '../hooks/status.js';
import { HOOK_TOOLS, type HookTool } from '../hooks/tools.js';
import { output, table } from '../output.js';
import { faultOf } from '../sessions/connect.js';
import { addressOf, readLink, type Link } from '../sessions/link.js';

const IDS = HOOK_TOOLS.map(({ id }) => id);

const ABOUT = `
Hooks report to the server in SLUICE_HOME. For a team's server:
  SLUICE_URL=https://sluice.example.com SLUICE_TOKEN=… sluice hooks install`;

const toolIds = (text: string, earlier: string[] = []) => [...earlier, oneOf(IDS)(text)];
const named = (ids: string[]) => HOOK_TOOLS.filter(({ id }) => ids.includes(id));
const isOnMachine = (tool: HookTool) => existsSync(tool.folder()) || which.sync(tool.id, { nothrow: true }) !== null;

export function addHooksCommands(program: Command): void {
  const hooks = program.command('hooks').description('have the agents that you run by hand report their state');
  hooks
    .command('install')
    .description("link this machine to the server, and add hooks to each tool's settings")
    .argument('[tools...]', `${IDS.join(', ')} (default: those on this machine)`, toolIds)
    .addHelpText('after', ABOUT)
    .action(installHooks);
  hooks
    .command('uninstall')
    .description("take the hooks out, and with the last of them revoke this machine's key")
    .argument('[tools...]', `${IDS.join(', ')} (default: all)`, toolIds)
    .action(uninstallHooks);
  hooks
    .command('status')
    .description('show which tools have hooks, and whether the server takes their events')
    .action(showStatus);
}

async function installHooks(ids: string[]): Promise<void> {
  const tools = ids.length > 0 ? named(ids) : HOOK_TOOLS.filter(isOnMachine);
  const { link, changed } = await install(tools);
  await show(link, tools.map(statusOf));
  if (tools.length === 0) output.note(`Found none of ${IDS.join(', ')}. For another tool, use: sluice wrap -- COMMAND`);
  if (changed.length > 0) output.note('Sessions that are open now may report only once they are started again.');
}

async function uninstallHooks(ids: string[]): Promise<void> {
  const { files, isKeyRevoked } = await uninstall(named(ids.length > 0 ? ids : IDS));
  const lines = files.length > 0 ? files.map((file) => `Took the hooks out of ${file}`) : ['No hooks were installed.'];
  output.result({ files, isKeyRevoked }, [...lines, isKeyRevoked ? "Revoked this machine's key." : ''].join('\n'));
}

const showStatus = () => show(readLink(), HOOK_TOOLS.map(statusOf));

async function show(stored: Link | undefined, tools: HookStatus[]): Promise<void> {
  const link = stored && {
    url: addressOf(stored) ?? null,
    machine: stored.machine,
    problem: (await faultOf(stored))?.message ?? null,
  };
  const rows = tools.map(({ tool, state, file }) => [tool, state, file]);
  const blocks = [
    link ? (link.problem ?? `${link.machine} reports to ${link.url}`) : 'Not linked. Run: sluice hooks install',
    rows.length > 0 && table([['TOOL', 'HOOKS', 'FILE'], ...rows]),
    ...tools.map(({ remedy }) => remedy),
  ];
  output.result({ link: link ?? null, tools }, blocks.filter(Boolean).join('\n\n'));
}
