import { SYSTEM } from '../../src/protocol/actor.js';
import { readCardEdit } from '../../src/protocol/card-input.js';
import { gatesRunning, settleRequest } from '../../src/protocol/commands/check.command.js';
import { denyArchived } from '../../src/protocol/commands/command.js';
import { createCard } from '../../src/protocol/commands/create.command.js';
import { editCard } from '../../src/protocol/commands/edit.command.js';
import { giveSlot } from '../../src/protocol/commands/slot.command.js';
import { endTurn } from '../../src/protocol/commands/turn.command.js';
import { commandsDigest, subjectOf } from '../../src/protocol/evidence.js';
import { evolve, unbornCard } from '../../src/protocol/evolve.js';
import { linkTo, linkToNothing } from '../../src/protocol/graph/linked.js';
import { linksOf } from '../../src/protocol/graph/links.js';
import { shownRepository } from '../../src/protocol/repository.js';
import { NO_USAGE } from '../../src/protocol/usage.js';
import { waivedMetrics } from '../../src/protocol/waiver.js';
import { workflowOf } from '../support/catalog.js';

export const actor = (id, role) => ({ id, name: id, role, boardKey: null, cardId: null });

export const slotFor = (runId, { pauses = [], card, day, agents } = {}) =>
  giveSlot(runId, 'hash', {
    pauses,
    agents,
    spent: { run: NO_USAGE, card: { ...NO_USAGE, ...card }, day: { ...NO_USAGE, ...day } },
    tomorrow: 86_400_000,
  });

export const turnEnd = (runId, lastWords = '', more = {}) =>
  endTurn(runId, { lastWords, denial: null, listedTools: true, ...more });

/** One card with everything around it in memory: the door without its database, and a branch without git. */
export class World {
  now = 0;
  evidence = [];
  /** Every event, with who caused it and how things stood at that moment. */
  log = [];
  commits = 0;
  /** The other cards: how many are in any lane, and the two around any place in it. */
  occupancy = 0;
  gap = {};
  builders = [];
  /** Those that it may be tied to, by id. */
  others = {};
  git = { commit: 'c0', tree: 'base', uncommitted: [], policy: 'p0', isBroken: false };
  ci = { state: 'awaited', awaited: ['e2e'] };

  constructor({ workflow = workflowOf(), manual = true, fields = {}, settings = {} } = {}) {
    this.board = { key: 'T', workflow, manual, paused: false, agent: 'agent', maxRuns: 3, settings };
    Object.assign(this.board, { repositoryName: 'shop', repositoryNames: ['shop'] });
    const author = actor('author', 'member');
    this.card = unbornCard('T', 1, { actor: author, now: 0 });
    this.submit(author, createCard({ title: 'A card', ...fields }));
  }

  /** Like the door, it gathers only the facts that the command asks for. */
  facts(needs, card = this.card) {
    const { commit, tree, uncommitted, policy, isBroken, touchesUi, preview = null } = this.git;
    const files = tree === 'base' ? [] : [{ path: tree === 'stray' ? 'stray.js' : 'src/discount.js', status: 'added' }];
    const change = { commit, tree, files, uncommitted, edited: [], leaked: [], offBranch: null, touchesUi };
    const base = { base: policy, mergeBase: 'p0', baseTree: 'base' };
    const work = isBroken
      ? { state: 'fault', message: 'git failed' }
      : { state: 'found', ...change, ...base, policy: { usable: true, digest: policy, lacksChecks: null, preview } };
    const tip = needs.tip && !isBroken ? (this.commits > 0 ? commit : '') : undefined;
    return {
      tip,
      ...(needs.work && { work, evidence: this.evidence }),
      ...(needs.concerns && { concerns: tree === 'tampered' ? ['It skips a test.'] : [] }),
      ...(needs.ci && { ci: this.ci }),
      ...(needs.occupancyOf && { occupancy: this.occupancy }),
      ...(needs.gapAt && { gap: this.gap }),
      ...(needs.builders && { builders: this.builders }),
      ...(needs.links && { links: this.links([...new Set([...linksOf(card), ...needs.links])]) }),
      ...(needs.slots && { slotsTaken: 0 }),
    };
  }

  links(ids) {
    return ids.map((id) => {
      const other = this.others[id];
      return other
        ? { ...linkTo(other, this.board.workflow), repository: shownRepository(other, this.board) }
        : linkToNothing(id);
    });
  }

  submit(by, command) {
    const { card, board } = this;
    const refusal = denyArchived(card, by, command);
    if (refusal) return refusal;
    const stamp = { actor: by, now: ++this.now };
    const facts = this.facts(command.needs?.(card, board) ?? {});
    const { events, answer } = command.decide({ card, board, facts, askedIn: card.lane, ...stamp });
    this.card = evolve(card, events, stamp);
    for (const event of events) {
      if (event.type === 'evidence_recorded') this.evidence = [...this.evidence, event.evidence];
      this.log.push({ event, by, lane: card.lane, sections: this.card.sections, git: this.git });
    }
    return answer;
  }

  edit(by, fields) {
    return this.submit(by, editCard(readCardEdit({ fields }, this.board.workflow)));
  }

  commit(tree) {
    const { run, lane, sections } = this.card;
    if (run?.state === 'running') this.log.push({ event: { type: 'committed' }, by: run.holder, lane, sections });
    this.git = { ...this.git, commit: `c${++this.commits}`, tree, uncommitted: [] };
  }

  /** What a worker sees as it begins the checks that the card's request waits for. */
  beginCheck() {
    const { card, board } = this;
    const facts = this.facts({ work: true });
    const subject = facts.work.state === 'found' && subjectOf(card.sections, facts.work);
    const redToGreen = (card.sections.plan?.verify ?? []).flatMap((one) => (one.already_holds ? [] : one.criterion));
    const checks = gatesRunning(card, board, facts).map((kind) =>
      kind === 'fitness'
        ? { kind, ...subject, waived: waivedMetrics(card) }
        : { kind, ...subject, commands: commandsDigest(card.sections), redToGreen },
    );
    return card.request ? { requestId: card.request.id, checks } : undefined;
  }

  endCheck({ requestId, checks }, fitness, criteria = 'pass') {
    const outcomes = { fitness, criteria };
    const results = checks.map((check) => ({ ...check, outcome: outcomes[check.kind], summary: '', output: '' }));
    this.submit(SYSTEM, settleRequest(requestId, results));
  }
}
