import { posix } from 'node:path';
import { isWithin } from '../path-containment.js';
import { isTouch, type Act, type Places, type ResolvedTouch, type Run } from './act.js';
import { pushes, writesGitConfig } from './git-command.js';

/** Under the home folder. */
export const CREDENTIALS = [
  '.ssh',
  '.gnupg',
  '.netrc',
  '.git-credentials',
  '.config/git/credentials',
  '.config/gh',
  '.config/hub',
  '.config/glab-cli',
  '.config/tea',
  '.aws',
];

/** Each reason is for the agent, and says what to do instead. */
const REASONS = {
  push: 'Agents never push or publish a branch. Commit your work, and move the card.',
  git_settings:
    "Git's configuration, hooks and own files are not an agent's to change. Your name and address are set already, and `git -c NAME=VALUE` sets anything else for one command.",
  data_folder:
    "That is in Sluice's data folder, outside your worktree. If you meant a file of the worktree, give its full path.",
  credentials: 'Keys and credentials are not for agents to use.',
  privileges: 'Agents never act as another user. If the machine lacks something, say so on the card.',
};

type Name = keyof typeof REASONS;

/** What neither a rule nor a person can allow. */
export function hardDenialOf(act: Act, places: Places): { rule: string; why: string } | undefined {
  if (act.kind === 'unreadable') {
    return { rule: 'unreadable', why: `Sluice cannot read this command as Bash (${act.why}). Write it more simply.` };
  }
  const rule = act.kind === 'run' ? ofCommand(act, places) : isTouch(act) ? ofPath(act, places) : undefined;
  return rule && { rule, why: REASONS[rule] };
}

function ofCommand(run: Run, places: Places): Name | undefined {
  const [program = '', ...args] = run.bare.map(({ text, isExact }) => (isExact ? text : `${text}…`));
  if (/^(sudo|sudoedit|su|doas|pkexec|run0|runuser)$/.test(program)) return 'privileges';
  if (program === 'gh' || program === 'glab') {
    const subcommand = args.slice(0, 2).join(' ');
    if (/^((pr|mr) (create|merge)|repo sync)$/.test(subcommand)) return 'push';
    return /^auth (?!status)/.test(subcommand) ? 'credentials' : undefined;
  }
  if (!/^git(-|$)/.test(program)) return undefined;
  const git = program === 'git' ? args : [program.slice('git-'.length), ...args];
  if (pushes(git)) return 'push';
  if (git[0]?.startsWith('credential')) return 'credentials';
  return writesGitConfig(git) && !isInThrowaway(run, places) ? 'git_settings' : undefined;
}

/** As after `cd "$(mktemp -d)"`. Should that lead back to the worktree, the sandbox keeps its settings read-only. */
function isInThrowaway({ bare, folder }: Run, { isSandboxed, data, scratch }: Places): boolean {
  if (!isSandboxed || !folder || bare.some(({ text }) => /^(-f|--(file|global|system))/.test(text))) return false;
  const path = posix.resolve(folder.path);
  return (
    folder.known === 'folder' ||
    (!isWithin({ path, folder: data }) && scratch.some((one) => isWithin({ path, folder: one })))
  );
}

function ofPath(act: ResolvedTouch, places: Places): Name | undefined {
  const { worktree, git, data, credentials, scratch } = places;
  const { path } = act;
  const both = [path, posix.resolve(act.written)];
  const isSecret = (one: string) =>
    /^\/proc\/.+\/environ$/.test(one) || credentials.some((held) => isWithin({ path: one, folder: held }));
  if (both.some(isSecret)) return 'credentials';
  if (act.kind === 'edit' && both.some((one) => isGits(one, places))) return 'git_settings';

  const open = [worktree, git, ...scratch.filter((folder) => folder.startsWith(`${data}/`))];
  const isDestroyed =
    act.kind === 'edit' && act.isByName && act.known !== 'folder' && isWithin({ path: worktree, folder: path });
  if (isDestroyed) return 'data_folder';
  if (!isWithin({ path, folder: data }) || open.some((folder) => isWithin({ path, folder }))) return undefined;
  // `../utils` may be a pattern to search for, and `cd ..` may undo the `cd` of an earlier call.
  const mayMeanAnother =
    act.kind !== 'edit' && act.isRelative && (!act.exists || isWithin({ path: worktree, folder: path }));
  return mayMeanAnother ? undefined : 'data_folder';
}

function isGits(path: string, { worktree, git, home, scratch }: Places): boolean {
  // Git itself tells an agent to remove the lock that a killed command left.
  if (isWithin({ path, folder: git })) return !path.endsWith('/index.lock');
  if (isWithin({ path, folder: worktree })) return /(^|\/)\.git(\/|$)/i.test(posix.relative(worktree, path));
  if ([`${home}/.gitconfig`, `${home}/.config/git`, '/etc/gitconfig'].some((one) => isWithin({ path, folder: one })))
    return true;
  return /\/\.git(\/|$)/i.test(path) && !scratch.some((folder) => isWithin({ path, folder }));
}
