import { setTimeout as delay } from 'node:timers/promises';
import type { AgentSession, SessionListener } from '../../infra/acp/agent-session.js';
import { openQuestion, type Card } from '../../protocol/card.js';
import type { TurnEnd } from '../../protocol/commands/turn.command.js';
import { hasNews } from '../../protocol/mail.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { Ruling } from '../permissions/permission.desk.js';
import type { LiveRun } from './live-run.js';
import { Watchdog, type Watched } from './watchdog.js';

/** After the card has moved on, how long the agent has to read the answer to its own `move_card`. */
const LAST_WORD_MS = 300;

/** How long an agent that has asked a person may go on with its turn. It has no slot then, and its clocks stand still. */
const AFTER_ASKING_MS = 20_000;

interface Surroundings {
  rules: Watched['rules'];
  awaitsPreview: () => boolean;
  rule: (use: ToolUse, withdrawn: AbortSignal) => Promise<Ruling>;
}

/** One run's turns with its agent: each under the watchdog, and cut short when a person has something to say. */
export class Conversation {
  readonly listener: SessionListener;
  private readonly watchdog: Watchdog;
  private card: Card;
  private session?: AgentSession;
  private turn?: { text: string; ended: Promise<unknown> };
  private denial: string | null = null;
  /** A prompt that gave way to a message or a question. It goes with the next, since some agents forget a cancelled turn. */
  private unfinished = '';

  constructor(
    private readonly run: LiveRun,
    private readonly around: Surroundings,
  ) {
    this.card = run.card;
    const isWaiting = () => this.card.request !== null || this.card.run?.parked === true || around.awaitsPreview();
    this.watchdog = new Watchdog({ ...run, rules: around.rules, isWaiting });
    const { onProgress, onUsage, onUsed } = this.watchdog;
    this.listener = { onEntry: run.transcript.add, onProgress, onUsage, onUsed, mayUse: this.mayUse };
  }

  /** Hears of each change to the card. */
  see(card: Card): void {
    if (card.version > this.card.version) this.card = card;
    if (hasNews(this.card)) this.cutShort();
    const question = this.card.run?.question;
    if (question?.kind === 'question') this.endTurnSoon(question.text);
  }

  async say(session: AgentSession, news: string): Promise<Omit<TurnEnd, 'listedTools'>> {
    const { transcript, mask } = this.run;
    const text = this.unfinished + news;
    [this.denial, this.unfinished] = [null, ''];
    const lastWords = await this.watchdog.guard(async () => {
      // A turn is not begun only to be cancelled, which some agents take for a failure.
      if (hasNews(this.card)) {
        this.unfinished = `${text}\n\n`;
        return '';
      }
      const said = session.prompt(text);
      const ended = Promise.allSettled([said]).then(() => {
        this.turn = undefined;
        return transcript.endTurn();
      });
      [this.session, this.turn] = [session, { text, ended }];
      return said;
    });
    return { lastWords: mask.text(lastWords), denial: this.denial };
  }

  /** Call it when the run is over, before the session is closed. */
  async finish(): Promise<void> {
    if (this.turn && this.card.lane !== this.run.card.lane) await Promise.race([this.turn.ended, delay(LAST_WORD_MS)]);
  }

  private endTurnSoon(question: string): void {
    const { turn } = this;
    const end = () => {
      if (!turn || turn !== this.turn || !this.card.run?.question || this.unfinished) return;
      this.cutShort();
      this.unfinished += `In it you asked a person:\n\n${question}\n\nThe answer:\n\n`;
    };
    setTimeout(end, AFTER_ASKING_MS).unref();
  }

  private cutShort(): void {
    if (this.unfinished) return;
    if (this.turn) this.unfinished = `Your last turn was cut short. This was its prompt:\n\n${this.turn.text}\n\n`;
    // A request can outlive its turn, and would keep the message waiting.
    if (this.turn ?? openQuestion(this.card)?.kind === 'permission') void this.session?.cancel();
  }

  private readonly mayUse = async (use: ToolUse, takenBack: AbortSignal): Promise<boolean> => {
    const { over, transcript } = this.run;
    const withdrawn = AbortSignal.any([takenBack, over]);
    if (withdrawn.aborted) return false;
    const ruling = await this.around.rule(use, withdrawn);
    this.denial = ruling.allowed ? null : ruling.why;
    if (!ruling.allowed) transcript.add({ kind: 'notice', text: `Denied: ${use.title}\n${ruling.why}` });
    return ruling.allowed;
  };
}
