import { Option, type Command } from 'commander';
import { SESSION_STATES } from '../../protocol/sessions/session.js';
import { oneOf, wholeNumber } from '../arguments.js';
import { showSessions, showTools } from '../sessions/list.js';

const AGENT = ['--agent <id>', 'only those of this tool', (text: string) => text.trim().toLowerCase()] as const;
const PROJECT = ['--project <folder>', 'only those in or under this folder, by its path or its name'] as const;

/** A list waits for none of what the other commands need. */
const later =
  <Module, Args extends unknown[]>(
    load: () => Promise<Module>,
    pick: (module: Module) => (...args: Args) => Promise<void>,
  ) =>
  async (...args: Args) =>
    pick(await load())(...args);

const adopting = () => import('../sessions/adopt.js');
const resuming = () => import('../sessions/resume.js');
const sharing = () => import('../sessions/sharing.js');

export function addSessionCommands(program: Command): void {
  const sessions = program
    .command('sessions')
    .description('find, resume, adopt and share the agents that you run by hand');
  const onOne = (name: string, description: string) =>
    sessions
      .command(name)
      .description(description)
      .argument('<id>', 'the session; the start of its id will do')
      .option(...AGENT);

  sessions
    .command('list')
    .description("list this machine's sessions by project; it needs no server, and uploads nothing")
    .argument('[words...]', 'each must be in its title, prompt, folder, branch or id')
    .option(...AGENT)
    .option(...PROJECT)
    .option('--state <state>', SESSION_STATES.join(', '), (text) => oneOf(SESSION_STATES)(text.replace(/[ -]/, '_')))
    .option('--limit <count>', 'the most to show (default: 50, and all with --json)', wholeNumber(1, 1_000_000))
    .option('--server', 'list what the server has instead: yours from every machine, and those shared with you')
    .action(showSessions);
  sessions.command('tools').description('say which tools are installed, and what their stores hold').action(showTools);
  onOne('resume', 'go on with a session in its own tool and folder, on this terminal')
    .argument('[arguments...]', 'more for the tool, after --')
    .option('--cwd <folder>', 'run the tool here instead')
    .option('--print', 'print the command, and do not run it')
    .action(later(resuming, (module) => module.resumeSession));
  onOne('adopt', "make a card from a session's first prompt and the commits of its branch")
    .argument('<board>', "the board's key")
    .option('--branch <name>', "take this branch instead of the session's")
    .addOption(new Option('--no-commits', 'take only the prompt').conflicts('branch'))
    .option('--repository <name>', "which of the board's (default: the first that has the commits)")
    .option('--title <text>', "instead of the session's")
    .option('--description <text>', 'instead of the first prompt')
    .option('--dry-run', 'say what would happen, and make no card')
    .action(later(adopting, (module) => module.adoptSession));
  sessions
    .command('sync')
    .description("send the server the titles, folders and first prompts of this machine's sessions")
    .option(...AGENT)
    .option(...PROJECT)
    .action(later(sharing, (module) => module.syncSessions));
  onOne('share', "let a board's people see a session")
    .argument('<board>', "the board's key")
    .action(later(sharing, (module) => module.shareSession));
  onOne('unshare', 'make a session private again').action(later(sharing, (module) => module.unshareSession));
  onOne('dismiss', 'call a session idle that is stuck at working or needs approval').action(
    later(sharing, (module) => module.dismissSession),
  );
  onOne('forget', 'delete what the server knows of a session').action(later(sharing, (module) => module.forgetSession));
}
