import { Injectable } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { isOutage } from '../../infra/outage.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { gatesRunning, settleRequest, type CheckResult } from '../../protocol/commands/check.command.js';
import type { Combination } from '../../protocol/delivery.js';
import { commandsDigest, evidenceOf, hasFailed, subjectOf, type CheckFinding } from '../../protocol/evidence.js';
import { changeIn, type Change, type Facts } from '../../protocol/facts.js';
import { Refusal } from '../../protocol/refusal.js';
import { clip, digest, messageOf, tail } from '../../protocol/text.js';
import { waivedMetrics } from '../../protocol/waiver.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { SecretStore } from '../boards/secret.store.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { CardWatch } from '../cards/card.watch.js';
import { FactGatherer, factOf } from '../cards/fact.gatherer.js';
import { Bench, SetupFailed } from './bench.js';
import { CheckStarts, MAX_CUT_SHORT } from './check.starts.js';
import { checkCriteria } from './criteria.check.js';
import type { Examination } from './examination.js';
import { checkFitness } from './fitness.check.js';
import { ResultStore } from './result.store.js';
import { Setup } from './setup.js';
import { Turns } from './turns.js';

interface Due extends Pick<Examination, 'board' | 'card' | 'change' | 'policy' | 'forLanding'> {
  facts: Facts;
  kinds: CheckResult['kind'][];
}

/** Makes the evidence of the `fitness` and `criteria` gates, for the commit that a request names or that is to land. */
@Injectable()
export class CheckRunner {
  constructor(
    private readonly door: CardDoor,
    private readonly cards: CardStore,
    private readonly watch: CardWatch,
    private readonly gatherer: FactGatherer,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly secrets: SecretStore,
    private readonly turns: Turns,
    private readonly store: ResultStore,
    private readonly starts: CheckStarts,
  ) {}

  async settle(cardId: string, requestId: number): Promise<void> {
    const isWanted = (card: Card) => card.request?.id === requestId;
    await this.watch.during(cardId, isWanted, async (card, cancelled) => {
      // Checks that were cut short say nothing. After a shutdown the request is still there, and they run again.
      const decide = async (results: CheckResult[]) => {
        if (!cancelled.aborted) await this.door.submit(SYSTEM, cardId, settleRequest(requestId, results));
      };
      const board = await this.boards.of(card);
      const asked = await this.due(board, card, await this.gatherer.gatherAt(board, card, card.request?.commit ?? ''));
      if (!asked) return decide([]);

      await this.turns.take(board, asked.policy.config.concurrency, async (waited) => {
        if (cancelled.aborted) return;
        const due = waited ? await this.dueNow(cardId) : asked;
        await (due ? this.examine(due, cancelled, decide) : decide([]));
      });
    });
  }

  /** Checks the files that the base would hold if the card landed on it. The caller records what they found. */
  async ofCombination(
    asked: Pick<Due, 'board' | 'card' | 'policy' | 'kinds'>,
    { onto, ...joined }: Combination & Pick<Change, 'files' | 'baseTree'>,
    signal: AbortSignal,
  ): Promise<CheckResult[]> {
    const { board, card, policy } = asked;
    const change = { ...joined, base: onto, mergeBase: onto, policy: factOf(board, policy) };
    const facts = { evidence: await this.gatherer.evidence(card.id) };
    return this.turns.take(board, policy.config.concurrency, async () =>
      signal.aborted
        ? []
        : this.examine({ ...asked, facts, change, forLanding: true }, signal, (found) => Promise.resolve(found)),
    );
  }

  /** Null if there is nothing to run, in which case the gates say why. */
  private async due(board: Board, card: Card, facts: Facts): Promise<Due | null> {
    const change = changeIn(facts);
    const kinds = gatesRunning(card, board, facts).filter(
      (gate): gate is Due['kinds'][number] => gate === 'fitness' || gate === 'criteria',
    );
    const policy = change && kinds.length > 0 && (await this.policies.at(board, change.base));
    return !policy || policy instanceof Refusal ? null : { board, card, facts, change, policy, kinds };
  }

  private async dueNow(cardId: string) {
    const card = await this.cards.get(cardId);
    const board = await this.boards.of(card);
    return this.due(board, card, await this.gatherer.gather(board, card, { work: true }));
  }

  /** The bench is cleared after the verdict, which would otherwise wait for that. */
  private async examine<T>(due: Due, signal: AbortSignal, decide: (results: CheckResult[]) => Promise<T>): Promise<T> {
    const { board, card, change, policy } = due;
    const { mask, version } = await this.policies.secrecy(board, policy.config.copy);
    const { repository } = board;
    const setup = new Setup(policy.config, repository.mirror.snapshots);
    const secrets = () => this.secrets.variablesFor(board.key, 'checks');
    const bench = new Bench({ repository, config: policy.config, setup, secrets, signal }, card.id, change);
    const keyOf = (...parts: unknown[]) => digest(JSON.stringify([version, ...parts]));
    const worthKeeping: Examination['worthKeeping'] = [];
    const cutShort = await this.starts.begin(card.id, change.tree);
    try {
      const exam = { ...due, bench, setup, signal, store: this.store, worthKeeping, mask, keyOf };
      const verdict = await decide(await check(exam, due, cutShort));
      await this.store.keep(board.repositoryKey, worthKeeping);
      return verdict;
    } finally {
      bench.release();
      await this.starts.end(card.id);
    }
  }
}

async function check(exam: Examination, { facts, kinds }: Due, cutShort: number): Promise<CheckResult[]> {
  const { card, change, mask, forLanding } = exam;
  const subject = { ...subjectOf(card.sections, change), ...(forLanding && { forLanding }) };
  const about = {
    fitness: { kind: 'fitness', ...subject, waived: waivedMetrics(card) },
    criteria: { kind: 'criteria', ...subject, commands: commandsDigest(card.sections), redToGreen: [] as string[] },
  } as const;
  const isFirst = (kind: keyof typeof about) =>
    evidenceOf(kind, facts).every(({ tree, outcome }) => tree !== change.tree || !hasFailed(outcome));

  const results: CheckResult[] = [];
  try {
    if (cutShort >= MAX_CUT_SHORT)
      throw new Error(
        `Sluice died ${cutShort} times in a row while it ran them. They may use up the machine's memory.`,
      );
    const fitness = kinds.includes('fitness') ? await checkFitness(exam, isFirst('fitness')) : undefined;
    if (fitness) results.push({ ...about.fitness, ...omit(fitness, ['redOnBase']) });
    if (kinds.includes('criteria')) {
      results.push({
        ...about.criteria,
        ...(await checkCriteria(exam, isFirst('criteria'), fitness?.redOnBase ?? [])),
      });
    }
  } catch (error) {
    // That is no finding. The request is still stored, so its job is sent again.
    if (isOutage(error)) throw error;
    // What has let one check down would let the next down too.
    const mishap = { ...mask.fields(mishapOf(error, exam)), detail: {} };
    const unchecked = kinds.filter((kind) => !results.some((result) => result.kind === kind));
    results.push(...unchecked.map((kind) => ({ ...about[kind], ...mishap })));
  }
  return results;
}

function mishapOf(error: unknown, { board, policy }: Examination): CheckFinding {
  if (!(error instanceof SetupFailed)) {
    return { outcome: 'fault', summary: `the checks could not be run: ${clip(messageOf(error), 1000)}`, output: '' };
  }
  const setup = `The set-up command \`${clip(policy.config.setup ?? '', 200)}\` fails`;
  const output = tail(error.result.output, 2500).toWellFormed();
  return error.onBase
    ? { outcome: 'base_unready', summary: `${setup} on ${board.base} itself, with or without this change.`, output }
    : { outcome: 'fail', summary: `${setup} on this commit.`, output };
}
