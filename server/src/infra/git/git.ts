import { GitPluginError, simpleGit, type SimpleGitOptions } from 'simple-git';
import { shellLine } from '../../protocol/shell-word.js';

/** simple-git drops git's own variables, such as a hook's GIT_DIR. These say how the user reaches their remotes. */
export const USERS_ENVIRONMENT = [
  ...['GIT_SSH', 'GIT_SSH_COMMAND', 'GIT_ASKPASS', 'SSH_ASKPASS', 'GIT_TERMINAL_PROMPT'],
  ...['GIT_SSL_CAINFO', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'],
];

/**
 * For every copy that files are checked out from. It has no LFS objects and none would be pushed from it, so pointers
 * stay pointers and new files are committed whole, whether or not git-lfs is installed.
 */
const LFS_FILTER = {
  'filter.lfs.process': '',
  'filter.lfs.smudge': '',
  'filter.lfs.clean': '',
  'filter.lfs.required': 'false',
};
export const WITHOUT_LFS = Object.entries(LFS_FILTER).flatMap(([key, value]) => ['-c', `${key}=${value}`]);

/** The settings that Sluice passes with `-c`, always with constant values. */
const OWN_SETTINGS = [
  ...['core.hooksPath', 'gc.auto', 'gc.pruneExpire', 'maintenance.auto'],
  ...['user.name', 'user.email', 'commit.gpgsign', 'init.defaultRefFormat'],
  ...Object.keys(LFS_FILTER),
];

export const SILENCE_LIMIT_MS = 120_000;

/**
 * Runs git in a folder that agents do not write to, with the user's own credentials. simple-git waits an extra 50 ms
 * after a command that printed nothing, so do not pass `--quiet`.
 */
export const git = (folder: string, ...args: string[]) => gitWithin(SILENCE_LIMIT_MS, folder, ...args);

/** The same, giving up once git has printed nothing for this long. */
export const gitWithin = (silenceMs: number, folder: string, ...args: string[]) =>
  client(silenceMs, folder, args).raw(args);

/** Fetches from a repository on this machine, which is read only by the command line `uploadPack`. */
export async function fetchThrough(uploadPack: string[], folder: string, from: string, refspec: string) {
  const line = shellLine(uploadPack);
  const args = ['fetch', '--verbose', '--no-tags', '--no-write-fetch-head', `--upload-pack=${line}`, from, refspec];
  await client(SILENCE_LIMIT_MS, folder, args, { unsafe: { allowUnsafePack: true } }).raw(args);
}

export const PUSH = ['push', '--no-follow-tags', '--recurse-submodules=no'];

/** `git push`. `receivePack` is the command line that receives it, in a repository on this machine. */
export async function push(folder: string, args: string[], receivePack?: string[]): Promise<void> {
  const receiver = receivePack ? [`--receive-pack=${shellLine(receivePack)}`] : [];
  const all = [...PUSH, ...receiver, ...args];
  await client(SILENCE_LIMIT_MS, folder, all, { unsafe: { allowUnsafePack: true } }).raw(all);
}

/** `git cat-file`, given object names a line each. */
export const catFile = (folder: string, names: string[], option: string) =>
  client(SILENCE_LIMIT_MS, folder, ['cat-file'], { input: () => `${names.join('\n')}\n` }).binaryCatFile([
    option,
  ]) as Promise<Buffer>;

/** Runs git with these variables and no others, and with these settings, which no list of processes shows. */
export function gitWith(
  { env, settings }: { env: NodeJS.ProcessEnv; settings: [key: string, value: string][] },
  silenceMs: number,
  folder: string,
  args: string[],
) {
  const pairs = settings.flatMap(([key, value], at): [string, string][] => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  const all = { ...env, ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(settings.length) };
  const allowed = {
    allowEnvironment: Object.keys(all),
    allowConfig: [...OWN_SETTINGS, ...settings.map(([key]) => key)],
  };
  return client(silenceMs, folder, args, allowed).env(all).raw(args);
}

function client(silenceMs: number, folder: string, args: string[], options?: Partial<SimpleGitOptions>) {
  return simpleGit({
    baseDir: folder,
    allowEnvironment: USERS_ENVIRONMENT,
    allowConfig: OWN_SETTINGS,
    ...options,
    // A transport that outlives a killed git holds its pipes open. The default wait for them can cut output short.
    completion: { onClose: true, onExit: 1000 },
    timeout: { block: silenceMs },
    // By default, a failure that prints nothing to stderr passes for a success.
    errors(error, { exitCode, stdErr }) {
      if (error instanceof GitPluginError && error.plugin === 'timeout') {
        return Buffer.from(`git ${args[0]} got no answer within ${silenceMs / 1000} seconds.`);
      }
      return exitCode === 0 ? error : Buffer.from(causeIn(Buffer.concat(stdErr).toString()) || `git ${args[0]} failed`);
    },
  });
}

const causeIn = (stderr: string) => withoutCredentials(stderr.replace(/^Cloning into .*\n/, '').trim());

export const withoutCredentials = (text: string) => text.replace(/(https?:\/\/)[^/@\s]+@/g, '$1');

/** The ignore rule for exactly this path from the repository's root. */
export const rootedRule = (path: string) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;
