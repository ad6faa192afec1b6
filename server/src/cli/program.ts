import { Command } from 'commander';
import { VERSION } from '../infra/config/paths.js';
import { output } from './output.js';

const ABOUT = `
Start here:
  sluice up                                              start the server, and print a sign-in link
  sluice board create SHOP --repo . --agent claude       make a board for a repository
  sluice card add SHOP --title "Percentage discounts"    hand it a rough card
  sluice fitness run                                     run this repository's checks, with no server

Environment:
  SLUICE_HOME               the data folder (default: ~/.sluice)
  SLUICE_URL, SLUICE_TOKEN  another server, or another identity than the owner of the one in SLUICE_HOME

Exit status: 0 done, 1 refused or failed, 2 wrong usage.`;

/** Each loads the commands that start with its word, so that running one does not wait for the others to load. */
const COMMANDS = new Map(
  Object.entries({
    up: async () => (await import('./commands/up.command.js')).addUpCommand,
    serve: async () => (await import('./commands/up.command.js')).addServeCommand,
    worker: async () => (await import('./commands/worker.commands.js')).addWorkerCommands,
    board: async () => (await import('./commands/board.commands.js')).addBoardCommands,
    workflow: async () => (await import('./commands/workflow.commands.js')).addWorkflowCommands,
    repo: async () => (await import('./commands/repo.commands.js')).addRepoCommands,
    card: async () => (await import('./commands/card.commands.js')).addCardCommands,
    tui: async () => (await import('./commands/tui.command.js')).addTuiCommand,
    worktree: async () => (await import('./commands/worktree.commands.js')).addWorktreeCommands,
    terminal: async () => (await import('./commands/terminal.commands.js')).addTerminalCommands,
    sessions: async () => (await import('./commands/session.commands.js')).addSessionCommands,
    monitor: async () => (await import('./commands/monitor.command.js')).addMonitorCommand,
    hooks: async () => (await import('./commands/hooks.commands.js')).addHooksCommands,
    wrap: async () => (await import('./commands/wrap.command.js')).addWrapCommand,
    lesson: async () => (await import('./commands/lesson.commands.js')).addLessonCommands,
    agent: async () => (await import('./commands/agent.commands.js')).addAgentCommands,
    acp: async () => (await import('./commands/acp.command.js')).addAcpCommand,
    usage: async () => (await import('./commands/usage.command.js')).addUsageCommand,
    dashboard: async () => (await import('./commands/dashboard.command.js')).addDashboardCommand,
    forge: async () => (await import('./commands/forge.commands.js')).addForgeCommands,
    secret: async () => (await import('./commands/secret.commands.js')).addSecretCommands,
    webhook: async () => (await import('./commands/webhook.commands.js')).addWebhookCommands,
    audit: async () => (await import('./commands/audit.command.js')).addAuditCommand,
    backup: async () => (await import('./commands/backup.commands.js')).addBackupCommand,
    restore: async () => (await import('./commands/backup.commands.js')).addRestoreCommand,
    doctor: async () => (await import('./commands/doctor.command.js')).addDoctorCommand,
    token: async () => (await import('./commands/account.commands.js')).addAccountCommands,
    login: async () => (await import('./commands/account.commands.js')).addLoginCommand,
    person: async () => (await import('./commands/person.commands.js')).addPersonCommands,
    key: async () => (await import('./commands/receipt.commands.js')).addKeyCommand,
    verify: async () => (await import('./commands/verify.command.js')).addVerifyCommand,
    fitness: async () => (await import('./commands/fitness.commands.js')).addFitnessCommands,
    init: async () => (await import('./commands/init.command.js')).addInitCommand,
  }),
);

/** The command tree: only the branch that these arguments name, or all of it if they name none. */
export async function programFor(args: string[]): Promise<Command> {
  const program = new Command('sluice')
    .description('A team Kanban server for coding agents, where done is proven, not claimed.')
    .version(VERSION)
    .option('--json', 'print one JSON value on standard output')
    .on('option:json', () => (output.json = true))
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', ABOUT)
    .exitOverride();

  const named = COMMANDS.get(args.find((word) => !word.startsWith('-')) ?? '');
  for (const load of named ? [named] : COMMANDS.values()) (await load())(program);
  return program;
}
