import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CHECK_ENVIRONMENT, CONFIG_PATH } from '../../fitness/config.js';
import { describeProposal } from '../../fitness/proposal/description.js';
import { propose, type Proposal } from '../../fitness/proposal/propose.js';
import { tryProposal, type Trial } from '../../fitness/proposal/trial.js';
import { allowedEnvironment } from '../../infra/executors/environment.js';
import { list, oneLine } from '../../protocol/text.js';
import { Checkout } from '../fitness/checkout.js';
import { interruptible } from '../fitness/interruption.js';
import { localPlace } from '../fitness/local-place.js';
import { orFail } from '../fitness/project.js';
import { Failure, output } from '../output.js';
import { addFiles, filesOf, findGitRoot, ignoredEnvFiles } from './init-repository.js';

export interface InitOptions {
  dryRun?: boolean;
  try: boolean;
}

export async function init(options: InitOptions): Promise<void> {
  const root = await findGitRoot();
  const checkout = new Checkout(root);
  const commit = checkout.find('HEAD');
  if (!commit) throw new Failure('not_found', 'The repository has no commit yet. Sluice checks commits, so make one.');

  if (checkout.modified().length > 0 || checkout.untracked().length > 0) {
    output.note('Only the last commit is read and tried. Changes that are not committed are left out.');
  }
  const files = await filesOf(root, commit);
  const proposal = orFail(await propose(files));

  await interruptible(async (signal) => {
    const trial = options.try ? await tryOnCopy(checkout, commit, files.onDisk, proposal, signal) : null;
    if (!options.dryRun) addFiles(root, proposal.files);

    const paths = proposal.files.map(({ path }) => path);
    const unlisted = (await ignoredEnvFiles(root)).filter((path) => !proposal.config.copy.includes(path));
    const hint =
      unlisted.length > 0 &&
      `Git ignores ${list(unlisted)}, so the checks run without. If they need that, list it under \`copy:\` in ${CONFIG_PATH}.`;
    const ending = options.dryRun
      ? [...proposal.files.map(({ path, text }) => `==> ${path}\n${text.trimEnd()}`), 'Nothing was written.']
      : [`Wrote ${list(paths)}. Sluice reads its rules from the base branch, so commit there.`];

    output.result(
      { root, stacks: proposal.stacks, files: proposal.files, written: !options.dryRun, trial, ignored: unlisted },
      [describeProposal(proposal, trial), hint, ...ending].filter(Boolean).join('\n\n'),
    );
    if (trial && !trial.passed) process.exitCode = 1;
  });
}

async function tryOnCopy(
  checkout: Checkout,
  commit: string,
  ownFiles: string[],
  proposal: Proposal,
  signal: AbortSignal,
): Promise<Trial> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-init-')));
  try {
    checkout.copyAt(commit, folder);
    for (const path of [...ownFiles, ...proposal.config.copy]) {
      const source = join(checkout.root, path);
      if (existsSync(source)) cpSync(source, join(folder, path), { recursive: true, dereference: true });
    }
    // Linters and builds will see the new files too.
    addFiles(folder, proposal.files);

    // What a gate's commands get, so that a need for anything else in this shell shows now.
    const place = localPlace(folder, { ...allowedEnvironment(), ...CHECK_ENVIRONMENT });
    const onStart = (name: string, command: string) => output.note(`Trying ${oneLine(name)}: ${oneLine(command)}`);
    return await tryProposal(proposal, place, { signal, onStart });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
