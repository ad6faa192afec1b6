import { createPublicKey, type KeyObject } from 'node:crypto';
import type { Command } from 'commander';
import { attempt } from 'es-toolkit';
import { OfflineRepository } from '../../infra/git/offline-repository.js';
import type { Predicate } from '../../protocol/receipts/predicate.js';
import { openReceipt } from '../../protocol/receipts/statement.js';
import { Refusal } from '../../protocol/refusal.js';
import { list, oneLine, short } from '../../protocol/text.js';
import { readText } from '../arguments.js';
import { Failure, output, table } from '../output.js';

const MAX_RECEIPT_BYTES = 64 * 1024 * 1024;
const MOST_LISTED = 50;

export function addVerifyCommand(program: Command): void {
  program
    .command('verify')
    .description("check a card's receipt against a repository, offline and with no server")
    .argument('<receipt-file>', 'as `sluice card receipt` printed it, or - for standard input')
    .requiredOption('--repo <path>', 'a repository that has the landed commit')
    .requiredOption('--key <file>', 'the public key, as `sluice key` printed it')
    .action(verifyReceipt);
}

async function verifyReceipt(file: string, options: { repo: string; key: string }): Promise<void> {
  const statement = openReceipt(await readText(file, MAX_RECEIPT_BYTES), await readKey(options.key));
  if (statement instanceof Refusal) throw new Failure('invalid', `${file} does not verify. ${statement.message}`);
  const { predicate, subject } = statement;
  const { card, landing, unproven } = predicate;
  const { gitCommit = '', gitTree } = subject[0]?.digest ?? {};

  const repository = new OfflineRepository(options.repo);
  const found = await repository.commit(gitCommit);
  if (found instanceof Refusal) throw new Failure('mismatch', found.message);
  const differs = (what: string, actual: string | null, named?: string | null) =>
    new Failure('mismatch', `The ${what} of ${short(gitCommit)} is ${actual}, and the receipt names ${named}.`);
  if (found.tree !== gitTree) throw differs('tree', found.tree, gitTree);
  if (found.parent !== landing.parent) throw differs('first parent', found.parent, landing.parent);
  if (unproven !== null) {
    throw new Failure('unproven', `The receipt is genuine, and says that ${card.id} landed unproven: ${unproven}`);
  }

  const onBase = await repository.holds(predicate.repository.branch, gitCommit);
  const heading = `Verified: ${card.id} landed as ${gitCommit}. ${oneLine(card.title)}`;
  output.result(
    { verified: true, card: card.id, commit: gitCommit, onBase, statement },
    `${heading}\n${table(findingsOf(predicate, onBase))}`,
  );
}

function findingsOf(predicate: Predicate, onBase: boolean | null): string[][] {
  const { repository, landing, checks, ci, reviewer, approver, otherVerdicts, waivers } = predicate;
  const held = onBase ? 'holds the commit' : 'DOES NOT hold the commit in this repository';
  const tell = (tree: string | null) => {
    const ran = checks.filter((check) => check.tree === tree);
    const newest = new Map(ran.map(({ gate, outcome, flaky }) => [gate, `${gate} ${flaky ? 'flaky' : outcome}`]));
    return list([...newest.values()]) || 'none ran';
  };
  const others = otherVerdicts.map(({ name, kind, outcome }) => `${name} (${kind}, ${outcome})`);
  const waived = waivers.map(({ name, by, revoked }) => `${name} (${by}${revoked ? ', revoked' : ''})`);
  const plans = (predicate.planApprovals ?? []).map(({ name, revision, sections }) => {
    const changed = sections.filter(({ changedSince }) => changedSince).map((section) => section.name);
    return `${name} (revision ${revision}${changed.length > 0 ? `; since changed: ${list(changed)}` : ''})`;
  });
  return [
    [
      'Base branch',
      `${repository.branch} ${onBase === null ? 'is not in this repository, or not with its whole history' : held}`,
    ],
    ['Landed by', `${landing.by} (${landing.method}), ${landing.at}`],
    ["Checks of the card's commit", tell(predicate.change.tree)],
    ['Checks of the landed files', tell(landing.tree)],
    ['CI', ci?.flaky ? 'flaky' : (ci?.outcome ?? 'no results')],
    ...(plans.length > 0 ? [['Plan approved by', list(plans, MOST_LISTED)]] : []),
    ['Reviewer', reviewer ? `${reviewer.name} (${reviewer.outcome})` : 'none'],
    ['Approver', approver?.name ?? 'none'],
    ...(others.length > 0 ? [['Other verdicts', list(others, MOST_LISTED)]] : []),
    ['Waivers', list(waived, MOST_LISTED) || 'none'],
  ];
}

async function readKey(path: string): Promise<KeyObject> {
  const pem = await readText(path);
  const [, key] = attempt(() => createPublicKey(pem));
  if (key?.asymmetricKeyType === 'ed25519') return key;
  throw new Failure('invalid', `${path} is not an Ed25519 public key in PEM, as \`sluice key\` prints it.`);
}
