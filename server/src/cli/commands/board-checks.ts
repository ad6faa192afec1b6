import type { Command } from 'commander';
import { partsOf, repositoryKeyOf } from '../../protocol/repository.js';
import { agrees } from '../agrees.js';
import { mutate, query, REFUSAL } from '../client.js';
import { Failure, output } from '../output.js';

export interface ProposalOptions {
  acceptChecks?: true;
  try: boolean;
}

interface Proposal {
  files: { path: string; text: string }[];
  passed: boolean | null;
  text: string;
}

export const withProposalOptions = (command: Command) =>
  command
    .option('--accept-checks', 'keep the proposed set-up and checks without asking')
    .option('--no-try', 'do not run the proposed commands');

/** `sluice board init`. */
export async function initBoard(typed: string, options: ProposalOptions & { forget?: true }): Promise<void> {
  const key = repositoryKeyOf(partsOf(typed));
  if (options.forget) {
    await keep(key, []);
    output.result({ key, files: [], kept: false }, `${key} now goes by its repository's own files alone.`);
    return;
  }
  const { files, passed, kept, ending } = await offer(key, options, output.say.bind(output));
  output.result({ key, files, passed, kept }, ending);
  if (passed === false) process.exitCode = 1;
}

/** The same step for a board that was just made, where having nothing to propose is no failure. */
export async function initNewBoard(key: string, options: ProposalOptions): Promise<void> {
  const note = output.note.bind(output);
  try {
    note((await offer(key, options, note)).ending);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.code !== 'conflict') note(error.message);
  }
  const trouble = await query<string | null>('query ($key: String!) { result: checksTrouble(key: $key) }', { key });
  if (trouble) note(`No card will pass the fitness gate yet. ${trouble}`);
}

async function offer(key: string, options: ProposalOptions, show: (text: string) => void) {
  const trying = mutate<Proposal>(
    `mutation ($key: String!, $try: Boolean!) {
      result: proposeChecks(key: $key, try: $try) { ... on Proposal { files { path text } passed text } ${REFUSAL} }
    }`,
    { key, try: options.try },
  );
  const proposal = await output.meanwhile('Trying a set-up and checks on a clean checkout…', trying);
  show(`\n${proposal.text}\n`);

  const kept = options.acceptChecks ?? (await agrees(`Keep these on ${key}? [y/N] `));
  if (kept) await keep(key, proposal.files);
  const ending = kept
    ? `${key} keeps these until its repository has its own.`
    : `To use these, run: sluice board init ${key} --accept-checks\nOr write them into the repository with: sluice init`;
  return { ...proposal, kept, ending };
}

const keep = (key: string, files: Proposal['files']) =>
  mutate(
    `mutation ($key: String!, $files: [RuleFileInput!]!) {
      result: keepChecks(key: $key, files: $files) { ... on Board { key } ${REFUSAL} }
    }`,
    { key, files },
  );
