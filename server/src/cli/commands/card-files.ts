import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, posix } from 'node:path';
import type { Command } from 'commander';
import which from 'which';
import type { Whereabouts } from '../../app/files/worktree.files.js';
import { FILE_LIMITS, readPath, type Entry, type FileView, type Listing } from '../../protocol/files/errand.js';
import { Refusal } from '../../protocol/refusal.js';
import { oneLine } from '../../protocol/text.js';
import { mutate, query, REFUSAL } from '../client.js';
import { Failure, output } from '../output.js';

const PATH = ['[path]', "from the worktree's top"] as const;
const MARKS: Record<Entry['kind'], string> = { folder: '/', link: '@', other: '|', file: '' };
const EDITORS = ['code', 'cursor', 'zed', 'idea'];

export function addFileCommands(on: (name: string, description: string) => Command): void {
  on('files', "list a folder of a card's worktree, or print a file")
    .argument(...PATH)
    .action(showFiles);
  on('open', "open a card's worktree, or a file in it, in your editor; you then count as an author")
    .argument(...PATH)
    .option('--editor <command>', `default: $VISUAL, $EDITOR, or the first on PATH of ${EDITORS.join(', ')}`)
    .option('--ssh <host>', "how you reach the worktree's machine, as user@host or a name in ~/.ssh/config")
    .action(openInEditor);
  on('preview', "run the preview command in a card's worktree; with --json, only start it").action(
    async (cardId: string) => (await import('../terminals/terminals.js')).openTerminal({ kind: 'preview', cardId }),
  );
}

async function showFiles(id: string, path = ''): Promise<void> {
  const listing = await listAll(id, path).catch((error: unknown) => {
    // It may be a file. If it is not, reading it is refused in the same words.
    if (path !== '' && error instanceof Failure && error.code === 'invalid') return undefined;
    throw error;
  });
  if (listing) {
    const names = listing.entries.map(({ name, kind }) => oneLine(name) + MARKS[kind]);
    output.result(listing, names.join('\n') || 'The folder is empty.');
    return;
  }
  const file = await query<FileView>(
    'query ($id: String!, $path: String!) { result: worktreeFile(cardId: $id, path: $path) { path kind bytes text version note } }',
    { id, path },
  );
  if (file.text === null && !output.json) throw new Failure('invalid', file.note ?? '');
  output.result(file, file.text ?? '');
}

async function listAll(id: string, path: string): Promise<Listing> {
  const entries: Entry[] = [];
  for (;;) {
    const page = await query<Listing>(
      `query ($id: String!, $path: String, $skip: Int) {
        result: worktreeFolder(cardId: $id, path: $path, skip: $skip, first: ${FILE_LIMITS.page}) { path total entries { name kind } }
      }`,
      { id, path, skip: entries.length },
    );
    entries.push(...page.entries);
    if (entries.length >= page.total || page.entries.length === 0) return { ...page, entries };
  }
}

async function openInEditor(id: string, typed = '', options: { editor?: string; ssh?: string }): Promise<void> {
  const path = readPath(typed);
  if (path instanceof Refusal) throw new Failure(path.code, path.message);
  const editor = [options.editor, process.env.VISUAL, process.env.EDITOR].find(Boolean) ?? EDITORS.find(isInstalled);
  if (!editor) throw new Failure('invalid', 'No editor was found. Name one with --editor, or set $EDITOR.');

  const where = await query<Whereabouts>(
    'query ($id: String!) { result: worktreePlace(cardId: $id) { path host user worker } }',
    { id },
  );
  const isHere = where.host === hostname() && existsSync(where.path);
  const ssh = options.ssh ?? (isHere ? null : [where.user, where.host].filter(Boolean).join('@'));
  const target = posix.join(where.path, path);
  const args = ssh === null ? [target] : overSsh(editor, ssh, target);
  await mutate(`mutation ($id: String!) { result: openInEditor(cardId: $id) { __typename ${REFUSAL} } }`, { id });

  // As for git, an editor's setting is a command line, which may hold options.
  const { status } = spawnSync('/bin/sh', ['-c', `${editor} "$@"`, 'sh', ...args], {
    stdio: ['inherit', output.json ? process.stderr : 'inherit', 'inherit'],
  });
  if (status !== 0) throw new Failure('failed', `${editor} did not open ${target}.`);
  output.result({ path: target, ssh, editor }, `Opened ${ssh === null ? '' : `${ssh}:`}${target}`);
}

const isInstalled = (name: string) => which.sync(name, { nothrow: true }) !== null;

function overSsh(editor: string, ssh: string, target: string): string[] {
  const program = basename(editor.replace(/\s+-.*/, ''));
  if (/^(code|cursor)/.test(program)) return ['--remote', `ssh-remote+${ssh}`, target];
  if (program.startsWith('zed')) return [`ssh://${ssh}${encodeURI(target)}`];
  throw new Failure(
    'invalid',
    `It is on another machine, at ${ssh}:${target}, and ${program} cannot open that. Use --editor code, cursor or zed.`,
  );
}
