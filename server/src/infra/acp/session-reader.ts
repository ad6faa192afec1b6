import { setTimeout as delay } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk';
import { isEqual } from 'es-toolkit';
import type { Agent } from '../../protocol/agent.js';
import { field } from '../../protocol/documents/field.js';
import { tail } from '../../protocol/text.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { TranscriptEntry } from '../../protocol/transcript.js';
import type { Reported } from '../../protocol/usage.js';
import { hasEnded, OpenCalls } from './open-calls.js';
import { toolUseOf } from './tool-use.js';
import { isQuietWork, textEntryOf, toolEntryOf } from './updates.js';
import { UsageMeter } from './usage-meter.js';

const REPLAY_QUIET_MS = 250;
const REPLAY_LIMIT_MS = 10_000;

export interface Audience {
  onEntry: (entry: TranscriptEntry) => void;
  /** Any sign that the agent is getting on with its turn. Its status, quota and retries are none. */
  onProgress: () => void;
  /** All that it has used since this process started. */
  onUsage: (total: Reported) => void;
  /** A tool call has ended. */
  onUsed: (use: ToolUse) => void;
}

/** Turns what an agent streams into transcript entries, progress, usage and tool uses. */
export class SessionReader {
  readonly meter = new UsageMeter();
  /** What the agent has said in this turn since its last tool call. */
  lastWords = '';
  /** Whether it has given its own sign that this turn failed. */
  isMarkedFailed = false;
  /** Where the agent works, which the transcript's paths are relative to. */
  cwd = '/';
  private readonly calls = new OpenCalls();
  private reported = this.meter.total;
  private hasBeenPrompted = false;
  private replayed = 0;

  constructor(
    private readonly agent: Agent,
    private readonly audience: Audience,
  ) {}

  /** After a resume. The end of a replay can trail the answer, so this waits until the agent falls quiet. */
  async catchUp(spentUsd: number | undefined): Promise<void> {
    for (let [waited, seen] = [0, -1]; seen < this.replayed && waited < REPLAY_LIMIT_MS; waited += REPLAY_QUIET_MS) {
      seen = this.replayed;
      await delay(REPLAY_QUIET_MS);
    }
    this.meter.continueFrom(spentUsd);
  }

  beginTurn(): void {
    this.hasBeenPrompted = true;
    this.lastWords = '';
    this.isMarkedFailed = false;
    this.meter.beginTurn();
  }

  endTurn(result: acp.PromptResponse): void {
    this.meter.endTurn(result);
    this.reportUsage();
  }

  hear(update: acp.SessionUpdate): void {
    if (!this.hasBeenPrompted) {
      // A session that is loaded replays its history, which the transcript has already.
      this.replayed++;
      this.meter.hearOfPast(update);
      const entry = textEntryOf(update, this.agent);
      if (entry?.kind === 'notice') this.audience.onEntry(entry);
      return;
    }
    this.meter.hear(update);
    this.reportUsage();
    const marker = this.agent.failures?.marker;
    if (marker && field(update._meta, ...marker.path.split('.')) === marker.is) this.isMarkedFailed = true;

    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      this.hearOfCall(update, update.sessionUpdate === 'tool_call');
      return;
    }
    const entry = textEntryOf(update, this.agent);
    if (entry ? entry.kind !== 'notice' : isQuietWork(update)) this.audience.onProgress();
    if (entry?.kind === 'message') this.lastWords = tail(this.lastWords + entry.text, 4000);
    if (entry) this.audience.onEntry(entry);
  }

  /** What the agent asks leave to do. The request may hold little more than the id of a call that it has begun. */
  useIn({ toolCall, _meta }: acp.RequestPermissionRequest): ToolUse {
    this.calls.begin(toolCall.toolCallId);
    return toolUseOf(this.calls.merge({ ...toolCall, status: null, _meta: { ..._meta, ...toolCall._meta } }));
  }

  private hearOfCall(update: acp.ToolCallUpdate, isNew: boolean): void {
    if (isNew) {
      this.calls.begin(update.toolCallId);
      this.lastWords = '';
    } else if (this.calls.isOver(update.toolCallId)) return;

    const call = this.calls.merge(update);
    this.audience.onProgress();
    if (update.title ?? update.status) this.audience.onEntry(toolEntryOf(call, update, this.cwd));
    if (hasEnded(call)) this.audience.onUsed(toolUseOf(call));
  }

  private reportUsage(): void {
    const { total } = this.meter;
    if (isEqual(total, this.reported)) return;
    this.reported = total;
    this.audience.onUsage(total);
  }
}
