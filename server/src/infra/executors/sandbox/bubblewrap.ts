import { inOrder, isShown, ruleAt, type Rule } from './rules.js';

/** When the first process of a new process namespace dies, the kernel kills all the rest. */
const ISOLATION = ['--unshare-pid', '--unshare-ipc', '--die-with-parent', '--cap-drop', 'ALL'];

/** The options of `bwrap`. It starts from an empty root, so a path that no rule shows is not there. */
export function bubblewrapOptions(rules: readonly Rule[], cwd: string, isInTerminal = false): string[] {
  const ordered = inOrder(rules);
  const links = new Map(
    rules.flatMap((rule) => (rule.right === 'hide' ? [] : rule.links.map(({ path, target }) => [path, target]))),
  );
  const emptied = ordered.filter(({ right, isFolder }) => right === 'hide' && isFolder).map(({ path }) => path);
  return [
    ...ISOLATION,
    // This keeps a command from typing into the server's terminal. One that has its own is in another session already.
    ...(isInTerminal ? [] : ['--new-session']),
    ...['--dev', '/dev', '--proc', '/proc'],
    ...ordered.flatMap(mount),
    ...[...links].flatMap(([path, target]) => (isShown(ruleAt(path, ordered)) ? [] : ['--symlink', target, path])),
    ...[...emptied, '/'].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', cwd],
  ];
}

function mount({ path, right, isFolder }: Rule): string[] {
  if (right === 'write') return ['--bind', path, path];
  if (right === 'read') return ['--ro-bind-try', path, path];
  return isFolder ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}
