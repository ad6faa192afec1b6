import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { FORGE_KINDS } from '../../infra/forges/forge.js';
import { readSecret } from '../secret-input.js';

export const COPYING = 'Copying the repository…';

export interface CopyOptions {
  forgeToken?: true;
  forgeKind?: string;
}

/** For the commands that give Sluice a repository to copy. */
export const withCopyOptions = (command: Command) =>
  command
    .option('--base <branch>', 'the branch that cards start from and take their checks from (default: its HEAD)')
    .option('--forge-token', "copy it with its forge's token, from standard input, and connect it to the forge")
    .addOption(
      new Option('--forge-kind <kind>', 'which forge, if it cannot be guessed')
        .choices(FORGE_KINDS)
        .implies({ forgeToken: true }),
    );

/** A folder is named from here, and the server runs elsewhere. */
export const toCopy = async (typed: string, { forgeToken, forgeKind }: CopyOptions) => ({
  repo: existsSync(typed) ? resolve(typed) : typed,
  forge: forgeToken && { token: await readSecret('Token'), kind: forgeKind },
});
