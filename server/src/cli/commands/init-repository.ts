import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONFIG_PATH } from '../../fitness/config.js';
import { FITNESS_FOLDERS, type PolicyFiles } from '../../fitness/policy.js';
import type { Proposal } from '../../fitness/proposal/propose.js';
import { git } from '../../infra/git/git.js';
import { entriesIn } from '../../infra/git/output.js';
import { messageOf } from '../../protocol/text.js';
import { readText } from '../arguments.js';
import { isFolder } from '../fitness/project.js';
import { Failure } from '../output.js';

export async function findGitRoot(): Promise<string> {
  try {
    return (await git(process.cwd(), 'rev-parse', '--show-toplevel')).replace(/\n$/, '');
  } catch (error) {
    throw new Failure('not_found', `Run this inside a git repository. Git said: ${messageOf(error)}`);
  }
}

/** The files of a commit, since gates see only commits. Sluice's own files count as soon as they are on disk. */
export async function filesOf(root: string, commit: string): Promise<PolicyFiles & { onDisk: string[] }> {
  const committed = entriesIn(await git(root, 'ls-tree', '-r', '-z', '--name-only', commit));
  const onDisk = [
    ...(existsSync(join(root, CONFIG_PATH)) ? [CONFIG_PATH] : []),
    ...FITNESS_FOLDERS.filter((folder) => isFolder(join(root, folder))).flatMap((folder) =>
      readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? [] : `${folder}/${entry.name}`,
      ),
    ),
  ];
  return {
    onDisk,
    paths: [...new Set([...committed, ...onDisk])],
    read: (path) =>
      onDisk.includes(path) ? readText(join(root, path)) : git(root, 'cat-file', 'blob', `${commit}:${path}`),
  };
}

export async function ignoredEnvFiles(root: string): Promise<string[]> {
  const ignored = await git(root, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return entriesIn(ignored).filter((path) => /(^|\/)\.env(\.[^/]+)?$/.test(path));
}

export function addFiles(root: string, files: Proposal['files']): void {
  for (const { path, text } of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { flag: 'wx' });
  }
}
