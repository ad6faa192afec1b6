import { createInterface } from 'node:readline/promises';
import { partsOf, repositoryKeyOf } from '../../protocol/repository.js';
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
  const slow = setTimeout(() => output.note('Trying a set-up and checks on a clean checkout…'), 1000);
  const proposal = await mutate<Proposal>(
    `mutation ($key: String!, $try: Boolean!) {
      result: proposeChecks(key: $key, try: $try) { ... on Proposal { files { path text } passed text } ${REFUSAL} }
    }`,
    { key, try: options.try },
  ).finally(() => clearTimeout(slow));
  show(`\n${proposal.text}\n`);

  const kept = options.acceptChecks ?? (await agrees(`Keep these on ${key}? [y/N] `));
  if (kept) await keep(key, proposal.files);
  const ending = kept
    ? `${key} keeps these until its repository has its own.`
    : `To use these, run: sluice board init ${key} --accept-checks\nOr write them into the repository with: sluice init`;
  return { ...proposal, kept, ending };
}

export async function agrees(question: string): Promise<boolean> {
  if (output.json || !process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D are answers too.
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

const keep = (key: string, files: Proposal['files']) =>
  mutate(
    `mutation ($key: String!, $files: [RuleFileInput!]!) {
      result: keepChecks(key: $key, files: $files) { ... on Board { key } ${REFUSAL} }
    }`,
    { key, files },
  );
