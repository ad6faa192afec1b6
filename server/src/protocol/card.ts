import type { Actor, Person, Signature } from './actor.js';
import type { StandIn } from './checkpoint.js';
import { hasLanded, type Delivery, type PullRequestLink } from './delivery.js';
import type { GateResult } from './gates/gate.js';
import { LINK_WAITS, type Links } from './graph/links.js';
import { attentionOfIssue, type IssueLink } from './issue.js';
import type { Letter } from './mail.js';
import type { FetchedChange } from './named-change.js';
import type { Heard } from './news.js';
import type { Planning } from './planning.js';
import type { Overlap } from './overlap.js';
import type { Sections } from './sections.js';
import type { Adoption } from './sessions/adoption.js';
import type { Waiver } from './waiver.js';

/** Most urgent first. */
export const PRIORITIES = ['urgent', 'high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const HEADING = ['title', 'description', 'priority', 'labels'] as const;

export interface Heading {
  title: string;
  description: string;
  priority: Priority;
  labels: string[];
}

/** Everything that a decision knows about a card. It is one row, so that one version guards all of it. */
export interface Card extends Heading, Progress {
  id: string;
  boardKey: string;
  number: number;
  version: number;
  lane: string;
  /** Its place in the lane, lowest first. */
  rank: string;
  archived: boolean;
  sections: Sections;
}

export interface Progress extends Links {
  createdBy: Signature;
  /** The name of the repository that it works in. Without one, the board's first. */
  repository?: string;
  assignee?: Person;
  /** The name of whoever paused the card, until it is resumed. */
  pausedBy?: string;
  /** What the server would have begun by now, if the card were not paused or archived. */
  deferred?: 'run' | 'move';
  /** The one run or claim that holds the card, or waits to. */
  run: Run | null;
  runCount: number;
  /** In a lane with several specialists: whose turn it is, and the last words of those who have had theirs. */
  turn?: { specialist: string; notes: Record<string, string> };
  request: MoveRequest | null;
  /** How the last request was refused, until the run that holds the card has been told. */
  refusal: { to: string; commit: string; unmet: GateResult[] } | null;
  attention: Attention | null;
  /** The server is to try the next move by itself, and start the lane's specialist only if that fails. */
  due: boolean;
  /** Why the card was sent back or blocked, for whoever works on it next. */
  handoff: { from: string; by: Signature; reason: string } | null;
  /** The lanes behind it that a forward move took it past. */
  skipped?: string[];
  /** The last change of its board's workflow that it was fitted to, or born during. */
  workflowRevision?: number;
  /** The newest messages from other cards' agents, and how many its own have sent since a person retried it. */
  mail?: Letter[];
  lettersSent?: number;
  /** Ids of everyone who counts as having written the change. */
  authors: string[];
  /** Who last took the card outside the lane where code is written, and where its branch stood then. */
  custody: { holder: string; tip: string } | null;
  /** The newest base that Sluice gave the card's branch. The branch may not go back behind it. */
  floor: string | null;
  standIn?: StandIn;
  /** The id of the node whose disk holds its worktree. Without one, any worker may take it. */
  worker?: string;
  /** Why no worker of the team gets on with its run or its move, as the leader last saw it. */
  workerWait?: string;
  /** Whether the card has ever been in the lane where code is written. */
  begun: boolean;
  /** The agent that last changed the criteria or their commands after that. */
  rewrittenBy: string | null;
  planning?: Planning;
  waivers: Waiver[];
  /** When a person last reset the card's caps. Checks that failed before then may be tried again. */
  retriedAt: number;
  /** Send-backs by agents and by CI, and restarts under a run, since a person last stepped in. */
  bounces: number;
  restarts: number;
  /** The runs that have failed in this lane since then. */
  failures: FailedAttempt[];
  /** The agent's session, for a later run in this lane to go on with. */
  session: { agent: string; id: string; since: number; wroteSection: boolean } | null;
  /** The commit that last went through a gate. A later lane with no gates of its own delivers this one. */
  passedCommit: string | null;
  /** A person has approved this commit, and wants it landed as soon as the card is in Done. */
  landOnArrival?: { commit: string; by: Signature };
  /** A person has said that this commit may be published before the card is in Done. */
  mayPublish?: string;
  fetched?: FetchedChange;
  delivery: Delivery | null;
  pullRequest?: PullRequestLink;
  issue?: IssueLink;
  adoption?: Adoption;
  heard?: Heard;
}

export interface Run {
  id: string;
  lane: string;
  specialist: string | null;
  /** Null for a claim. Until the run starts, it is only the first choice. */
  agent: string | null;
  state: 'queued' | 'running';
  /** The run itself, or the token that claimed the card. */
  holder: Signature;
  /** Set for the claim of an agent in a person's terminal, with what the card waited for until then. */
  terminal?: { waited?: Attention };
  /** When a claim lapses. */
  expiresAt: number | null;
  wroteSection: boolean;
  /** Refusals and reminders that it was sent. */
  reminders: number;
  question: Question | null;
  /** It gave up its slot to wait for a person, and has not been given one again. */
  parked: boolean;
  hold: Hold | null;
  /** The runs from further back in the queue that it has had to wait for. */
  passedBy?: string[];
  /** A person has said that it need not wait for runs whose paths overlap its own. */
  startsAnyway?: true;
  /** What people have said to it, and it has not been told yet. */
  inbox: string[];
  /** The same, from other cards' agents. */
  unread?: Letter[];
  /** How often it was set going again after a denied request had ended its turn. */
  denials: number;
  /** It was queued without a look at the work, so whose turn it is has yet to be settled. */
  isProvisional?: boolean;
}

/** Why a queued run does not start yet, and when to look again. */
export interface Hold {
  reason: 'retry' | 'usage_limit' | 'day_budget' | 'max_agents' | 'overlap' | 'answer';
  until: number;
  overlap?: Overlap;
}

export interface FailedAttempt {
  agent: string;
  /** No retry by this agent could help. */
  isFinal: boolean;
}

export type RunEnding =
  | 'finished'
  | 'superseded'
  | 'stopped'
  | 'paused'
  | 'gave_up'
  | 'crashed'
  | 'failed_to_start'
  | 'machine_fault'
  | 'not_signed_in'
  | 'provider_error'
  | 'usage_limit'
  | 'stalled'
  | 'looping'
  | 'no_tools'
  | 'timed_out'
  | 'over_budget'
  | 'interrupted'
  | 'lease_lost'
  | 'lapsed';

export interface Question {
  id: number;
  kind: 'permission' | 'question';
  text: string;
  /** Answers that the agent offers. Any other will do too. */
  choices?: string[];
  answer: string | null;
}

/** A move that waits for checks. Its id is the version of the card that stored it. */
export interface MoveRequest {
  id: number;
  to: string;
  commit: string;
  by: Signature;
  reason: string | null;
  position: number | null;
  after?: string | null;
  at: number;
  /** Sluice's own checks have passed, and no job is owed until CI posts. */
  awaitsCi: boolean;
  /** It waits for Sluice to publish the commit, which is next tried at `until`. */
  publishing?: { tries: number; until: number; cause?: string };
  /** Counts the jobs that it has had. */
  round: number;
  /** How often its checks began again, because the rules changed while they ran. */
  renewals: number;
}

export const ATTENTION_REASONS = [
  'permission',
  'question',
  'approval',
  'plan_approval',
  'blocked',
  'stopped',
  'run_failed',
  'cap',
  'budget',
  'day_budget',
  'usage_limit',
  'gate',
  'base',
  'ci',
  'no_agent',
  'wip',
  'publish',
  'delivery',
  'imported',
  'issue',
  'split',
  ...LINK_WAITS,
] as const;

export interface Attention {
  reason: (typeof ATTENTION_REASONS)[number];
  message: string;
  /** The commit that is to be approved, or the base that is to move. */
  commit?: string;
}

/** A run whose worker has not vouched for it for this long has lost the card. */
export const LEASE_MS = 20_000;

export const hasLapsed = (run: Run, now: number) => run.expiresAt !== null && run.expiresAt <= now;

export const liveRun = ({ run }: Card, now: number) => (run?.state === 'running' && !hasLapsed(run, now) ? run : null);

export const holds = (card: Card, actor: Actor, now: number) => liveRun(card, now)?.holder.id === actor.id;

export const openQuestion = ({ run }: Pick<Card, 'run'>) => (run?.question?.answer === null ? run.question : null);

/** A run that waits for a person holds no slot, and nor does a claim. */
export const holdsSlot = (run: Run | null) => run?.state === 'running' && run.agent !== null && !run.parked;

/** It has yet to start, or has its answer and must get a slot again to go on. */
export const wantsSlot = (run: Run | null) =>
  (run?.state === 'queued' || run?.parked === true) && !openQuestion({ run });

/** Nothing is being done about the card, and nothing is in its way. */
export const isIdle = (card: Card) => !card.run && !card.request && !card.due && !card.attention && !hasLanded(card);

export const isOutOfPlay = (card: Card) => card.archived || hasLanded(card);

/** Paused or archived. Such a card has no run, and the server begins nothing for it. */
export const isShelved = ({ archived, pausedBy }: Pick<Card, 'archived' | 'pausedBy'>) =>
  archived || pausedBy !== undefined;

/** A shelved card asks for nothing. It remembers what it waited for, so that coming back lifts no block and no cap. */
export function attentionOf(
  card: Pick<Card, 'archived' | 'pausedBy' | 'attention' | 'delivery' | 'issue'>,
): Attention | null {
  if (isShelved(card)) return null;
  const wait = card.delivery?.wait;
  if (wait?.needsPerson && !asksNow(card.attention)) return wait;
  return card.attention ?? attentionOfIssue(card);
}

/** A live run waits for the answer. Any other trouble of a run in Done matters less than the card's delivery. */
export const asksNow = (attention: Attention | null) =>
  attention?.reason === 'question' || attention?.reason === 'permission';
