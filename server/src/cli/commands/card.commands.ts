import { Option, type Command } from 'commander';
import { ARTIFACT_KINDS } from '../../protocol/artifact.js';
import { PRIORITIES } from '../../protocol/card.js';
import { oneOf, repeated, wholeNumber } from '../arguments.js';
import {
  addCard,
  answerCard,
  assignCard,
  claimCard,
  editCard,
  messageCard,
  moveCard,
  steerCard,
} from './card-changes.js';
import { rollBackCard, showCheckpoints } from './card-checkpoints.js';
import { deliverCard, type Goal } from './card-delivery.js';
import { showDiff } from './card-diff.js';
import { addFileCommands } from './card-files.js';
import { importCards } from './card-import.js';
import { approveCard, attachArtifact, waive } from './card-proof.js';
import { showScreenshots } from './card-screenshots.js';
import { listCards, showCard, showHistory, showTranscript } from './card-readings.js';
import { addGraphCommands } from './graph.commands.js';
import { addPlanCommands, revisionNumber } from './plan.commands.js';
import { showReceipt } from './receipt.commands.js';

const ID = ['<id>', 'a card, such as SHOP-12'] as const;
const FILE = ['[file]', 'a YAML file, or - for standard input'] as const;

const ofPlan = (flags: string, description: string) => new Option(flags, description).conflicts(['commit', 'land']);

const withHeading = (command: Command) =>
  command
    .option('--title <text>', 'one line that says what is wanted')
    .option('--description <text>', 'more, in Markdown')
    .option('--priority <level>', PRIORITIES.join(', '), oneOf(PRIORITIES))
    .option('--label <text>', 'a label; repeat for more', repeated)
    .option('--repository <name>', "the one that it works in, until work begins (default: the board's first)");

export function addCardCommands(program: Command): void {
  const card = program.command('card').description('write, read, move and steer cards');
  const on = (name: string, description: string) =>
    card
      .command(name)
      .description(description)
      .argument(...ID);

  withHeading(card.command('add'))
    .description('add a card to the first lane')
    .argument('<key>', 'the board')
    .argument(...FILE)
    .option('--repositories <names>', 'span these, in order, as in api,web', (names) => names.split(','))
    .addHelpText(
      'after',
      '\nThe file may hold title, description, priority, labels, repository or repositories, story and plan. Options win over it.',
    )
    .action(addCard);
  card
    .command('import')
    .description("make cards of open issues of the board's forge; each waits until a person starts it")
    .argument('<key>', 'the board, or BOARD/NAME for another repository than its first')
    .argument('[issues...]', 'numbers or addresses')
    .option('--label <name>', 'instead, all that have this label')
    .action(importCards);
  card
    .command('list')
    .description("list a board's cards, with what each is doing or waits for")
    .argument('<key>', 'the board')
    .option('--lane <lane>', 'only this lane')
    .option('--query <text>', 'only cards with this text in their title, description or a label, or this number')
    .option('--label <text>', 'only cards with this label; repeat to ask for more', repeated)
    .option('--assignee <name>', 'only those of this person, or of me or nobody')
    .addOption(new Option('--priority <levels...>', 'only these priorities').choices(PRIORITIES))
    .option('--repository <name>', 'only cards that work in this one')
    .option('--needs-person', 'only cards that wait for a person')
    .option('--archived', 'the archived cards instead')
    .action(listCards);
  on('show', 'print a card as YAML, with the gates of its next move').action(showCard);
  withHeading(on('edit', 'write fields or whole sections of a card, or comment on it'))
    .argument(...FILE)
    .option('--comment <text>', 'a comment, which later specialists read')
    .action(editCard);
  on('move', 'move a card, and wait for the verdict of its gates')
    .argument('<lane>', 'the next lane, an earlier one, or blocked')
    .option('--reason <text>', 'why, which every move but a forward one needs')
    .option('--after <id>', 'stand behind this card; the lane may be its own')
    .addOption(new Option('--top', 'stand first in the lane').conflicts('after'))
    .action(moveCard);
  on('assign', 'give a card to a person on its board')
    .argument('<name>', 'their name, or me, or nobody')
    .action(assignCard);
  on('claim', "take a card's lane yourself, and print its worktree and brief").action(claimCard);
  on('shell', "open a shell in a card's worktree; with --json, only open it").action(async (cardId: string) =>
    (await import('../terminals/terminals.js')).openTerminal({ kind: 'shell', cardId }),
  );
  on('agent', "open an agent's own interface on a card, with Sluice's tools; with --json, only open it")
    .argument('[agent]', "its id (default: the lane's)")
    .action(async (cardId: string, agent?: string) =>
      (await import('../terminals/terminals.js')).openTerminal({ kind: 'agent', cardId, agent }),
    );
  on('answer', "answer a run's open permission request or question")
    .argument('<answer>', 'allow, deny, or the text of an answer')
    .action(answerCard);
  on('message', "tell a card's run something now, cutting its turn short").argument('<text>').action(messageCard);
  on('diff', "print a card's change, from where it left the base branch")
    .option('--commit <id>', 'an earlier commit of the card')
    .option('--since <id>', 'only what the card has changed since this commit of its own')
    .option('--stat', 'only the files, and their counts of lines')
    .action(showDiff);
  on('approve', 'as a person, approve what a card asks about: its plan, or its commit')
    .option('--commit <id>', 'only if the card is still at this commit')
    .option('--land', 'and land that commit, as soon as the card is in Done')
    .addOption(ofPlan('--revision <n>', 'the plan, and only if it is still at this revision').argParser(revisionNumber))
    .addOption(ofPlan('--edit <file>', 'the plan, after writing the sections in this YAML file'))
    .action(approveCard);
  addPlanCommands(card);
  const delivering = (name: Goal, description: string) =>
    on(name, description)
      .option('--commit <id>', 'only if this is the commit that was proven')
      .option('--wait', 'wait until it is done, or the card is sent back or needs a person')
      .action(deliverCard(name));
  delivering('land', "put a Done card in the merge queue, or a goal's sub-cards as they become Done");
  delivering('publish', "open a Done card's pull request, without merging it");
  on('receipt', "print a landed card's signed receipt, for `sluice verify`").action(showReceipt);
  on('waive', 'as an admin, let one card past one gate or metric, on the record')
    .argument('[gate]', 'such as scope')
    .option('--metric <name>', 'a metric of the base branch, instead of a gate')
    .option('--reason <text>', 'why, which every waiver needs')
    .option('--revoke', 'take the waiver back')
    .action(waive);
  on('attach', "attach a file in a card's worktree to its commit")
    .argument('<kind>', ARTIFACT_KINDS.join(' or '), oneOf(ARTIFACT_KINDS))
    .argument('<path>', "the file, from here or from the worktree's top")
    .action(attachArtifact);
  addGraphCommands(on);
  addFileCommands(on);
  on('screenshots', "list a card's screenshots, with their captions and commits").action(showScreenshots);
  on('stop', "end a card's run or claim, and cancel its pending move and its delivery").action(steerCard('stopCard'));
  on('start', 'start an imported card, or one that waits for overlapping paths; the same as retry').action(
    steerCard('retryCard'),
  );
  on('retry', "reset a card's caps, and set it going again").action(steerCard('retryCard'));
  on('pause', "end a card's run, and begin nothing until it is resumed").action(steerCard('pauseCard'));
  on('resume', 'let a paused card go on where it was').action(steerCard('resumeCard'));
  on('archive', "end a card's work, save it, and take the card off the board").action(steerCard('archiveCard'));
  on('restore', 'put an archived card back as it was').action(steerCard('restoreCard'));
  on('checkpoints', "list the snapshots of a card's worktree").action(showCheckpoints);
  on('rollback', "set a card's branch and files back to a checkpoint; this can be undone")
    .argument('<n>', 'the number of a checkpoint', wholeNumber(1, 1_000_000_000))
    .action(rollBackCard);
  on('history', 'print everything that has happened to a card').action(showHistory);
  on('transcript', "print what a card's last run said and did")
    .option('--run <id>', 'another of its runs, such as SHOP-12.3')
    .action(showTranscript);
}
