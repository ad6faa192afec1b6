import type { Person, Signature } from './actor.js';
import type { Attention, Card, FailedAttempt, Heading, Hold, MoveRequest, Question, Run, RunEnding } from './card.js';
import type { Casting } from './casting.js';
import type { StandIn } from './checkpoint.js';
import type { GatesStatus, Landing, Order, PullRequestLink, Trouble, Push, Wait } from './delivery.js';
import type { Evidence } from './evidence.js';
import type { GateName, GateResult } from './gates/gate.js';
import type { GraphEvent } from './graph/events.js';
import type { ClosingTrouble, IssueLink } from './issue.js';
import type { Batch } from './line-comments.js';
import type { PlanEvent } from './planning.js';
import type { MailEvent } from './mail.js';
import type { FetchedChange } from './named-change.js';
import type { Direction } from './route.js';
import type { Sections } from './sections.js';
import type { Adoption } from './sessions/adoption.js';
import type { TerminalKind } from './terminals/terminal.js';
import type { Waiver } from './waiver.js';

/** Everything that can happen to a card. Its state is the fold of these, and those that `narrate` tells are its history. */
export type CardEvent =
  | { type: 'created'; lane: string; heading: Heading; sections: Sections; repository?: string }
  | { type: 'adopted'; adoption: Adoption }
  | { type: 'repository_changed'; repository?: string; from: string; to: string; revision?: number }
  | { type: 'edited'; heading: Partial<Heading>; sections: Sections }
  | { type: 'commented'; text: string; mentioned?: string[] }
  | { type: 'review_sent'; batch: Batch }
  | { type: 'action_refused'; action: string; gate: GateName | null; message: string }
  | Moved
  | Refitted
  | { type: 'move_refused'; to: string; unmet: GateResult[] }
  | { type: 'move_requested'; request: MoveRequest }
  | { type: 'request_refused'; to: string; commit: string; unmet: GateResult[] }
  | { type: 'request_cancelled'; to: string; why: string }
  | { type: 'request_awaits_ci'; commit: string; publishes?: boolean }
  /** With no commit, the word is taken back. */
  | { type: 'publishing_allowed'; commit: string | null }
  | { type: 'publishing_put_off'; publishing: NonNullable<MoveRequest['publishing']> }
  | { type: 'change_fetched'; change: FetchedChange }
  | { type: 'evidence_recorded'; evidence: Evidence; detail: unknown; bytes?: Buffer }
  | { type: 'waived'; waiver: Waiver }
  | { type: 'waiver_revoked'; waiver: Waiver }
  | { type: 'base_changed' }
  | { type: 'rolled_back'; standIn: StandIn; commit: string; undo: number }
  | { type: 'worktree_reclaimed'; standIn: StandIn; ref: string }
  | { type: 'worktree_touched'; deed: string }
  | { type: 'terminal_ended'; kind: TerminalKind; opener: string; message: string }
  | { type: 'worker_released'; name: string; how: 'drained' | 'gone'; standIn?: StandIn }
  | { type: 'run_queued'; run: Run }
  | { type: 'turn_given'; specialist: string; after?: { name: string; note: string } }
  /** `beside` holds the runs that were building when its paths were found free. */
  | ({ type: 'run_started'; runId: string; holder: Signature; tokenHash: string; beside?: string[] } & Casting)
  | { type: 'claimed'; run: Run; tokenHash?: string }
  | { type: 'claim_renewed'; expiresAt: number }
  | { type: 'run_ended'; run: Run; ending: RunEnding; message: string | null }
  | { type: 'reminded'; name: string }
  | { type: 'asked'; question: Question }
  | { type: 'answered'; answer: string; kind: Question['kind'] }
  | { type: 'question_closed' }
  | { type: 'attention_needed'; attention: Attention }
  | { type: 'retried' }
  | { type: 'started_anyway'; beside: string }
  | { type: 'assigned'; assignee: Person | null }
  | { type: 'paused' | 'archived'; deferred: Card['deferred'] }
  | { type: 'resumed' }
  | { type: 'restored'; lane: string; isCounted: boolean }
  | DeliveryEvent
  | IssueEvent
  | PlanEvent
  | GraphEvent
  | NewsEvent
  | MailEvent
  | Bookkeeping;

export type DeliveryEvent =
  | { type: 'delivery_ready'; commit: string; mergeBase?: string; waived: GateName[] }
  | { type: 'landing_wished'; commit: string; by: Signature }
  | { type: 'delivery_ordered'; order: Order }
  | { type: 'delivery_cancelled'; why: string }
  | { type: 'delivery_waits' | 'wait_reworded'; wait: Wait }
  | { type: 'delivery_goes_on' }
  | { type: 'delivery_set_back' }
  | { type: 'delivery_retried' }
  | { type: 'published'; number: number; url: string; commit: string; described: string; isNew: boolean; at: number }
  | { type: 'request_described'; described: string }
  | { type: 'status_shown'; status: GatesStatus }
  | { type: 'upkeep_failed'; trouble: Trouble; cause: string }
  | { type: 'publishing_ended' }
  | { type: 'push_begun'; push: Push }
  | { type: 'push_failed' }
  | { type: 'landed'; commit: string; landing: Landing };

export type IssueEvent =
  | { type: 'issue_imported'; issue: IssueLink }
  | { type: 'started' }
  | { type: 'issue_closed'; number: number }
  | { type: 'issue_unclosed'; trouble: ClosingTrouble }
  | { type: 'issue_retried' }
  | { type: 'issue_left' };

export type NewsEvent =
  | { type: 'pull_request_turned'; number: number; state: PullRequestLink['state'] }
  | { type: 'own_push_seen'; commit: string }
  | { type: 'outside_push'; commit: string; isForced: boolean }
  | { type: 'checks_changed' }
  | { type: 'ci_failed'; commit: string }
  | { type: 'findings_heard'; ids: string[] };

export interface Moved {
  type: 'moved';
  from: string;
  to: string;
  /** `relocated` is by a change of the workflow, and through no gate. */
  direction: Direction | 'relocated';
  by: Signature;
  reason: string | null;
  rank: string;
  /** The commit that its gates judged, if they judged one. */
  commit?: string;
  /** The gates that it went through. */
  gates: GateName[];
  /** Those of them that were open only by a waiver. */
  waived?: GateName[];
  /** Whether it went into what was then the last lane. A relocation does not say. */
  finishes?: boolean;
  /** The lanes behind the card that it has now gone past. */
  skipped?: string[];
}

/** The card has been fitted to its board's new workflow. */
export interface Refitted extends Pick<Card, 'skipped' | 'handoff'> {
  type: 'refitted';
  revision: number;
  /** It is in a holding lane, and this is now the lane that it counts as having left. */
  returnsTo?: string;
  /** It was in the last lane, and is not any more. */
  isReopened?: true;
  /** Its lane's work is not what it was. */
  hasNewWork?: true;
}

/** Changes to the card's state that people need not read about. */
type Bookkeeping =
  | { type: 'reordered'; rank: string }
  | { type: 'fell_due' }
  | { type: 'left_to_lane' }
  | { type: 'attention_met' }
  | { type: 'request_woken' }
  | { type: 'request_renewed' }
  | { type: 'bounced' }
  | { type: 'base_taken'; commit: string }
  | { type: 'merge_begun'; standIn: StandIn }
  | { type: 'worktree_settled' }
  | { type: 'worker_assigned'; worker: string }
  | { type: 'worker_awaited'; why?: string }
  | { type: 'work_begun' }
  | { type: 'work_ended' }
  | { type: 'criteria_rewritten'; by: string }
  | { type: 'run_recast'; run: Run }
  | { type: 'run_resumed' }
  | { type: 'run_held'; hold: Hold }
  | { type: 'hold_ended' }
  | { type: 'passed_over'; runId: string }
  | { type: 'session_opened'; agent: string; id: string; resumed: boolean }
  | { type: 'attempt_failed'; failure: FailedAttempt; keepsSession: boolean }
  | { type: 'restarted' }
  | { type: 'messaged'; text: string }
  | { type: 'question_kept'; question: Question }
  | { type: 'inbox_read' }
  | { type: 'denial_explained' }
  | { type: 'author_noted'; id: string }
  | { type: 'custody_taken'; custody: Card['custody'] }
  | { type: 'custody_closed'; authors: string[] };

export interface Stamp {
  actor: Signature;
  now: number;
}
