import { Injectable } from '@nestjs/common';
import { BrowserFault, CHROMIUM_REMEDY } from '../../infra/browser/chromium.js';
import { Executors } from '../../infra/executors/executors.js';
import { faultLog } from '../../infra/fault-log.js';
import { SYSTEM, type Actor } from '../../protocol/actor.js';
import { denySteps, describeSighting, type Sighting, type Step } from '../../protocol/browsing.js';
import { attachArtifact } from '../../protocol/commands/attach.command.js';
import { mayBrowse, stopForMachine } from '../../protocol/commands/browse.command.js';
import type { Change } from '../../protocol/facts.js';
import { forbidden, Refusal, unavailable } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { clip, messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { Policies } from '../boards/policies.js';
import { SecretStore } from '../boards/secret.store.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Bench } from '../checks/bench.js';
import { Setup } from '../checks/setup.js';
import { Preview, type BrowseResult, type Viewing } from './preview.js';

/** In characters. */
const ROOM = { outline: 6000, failure: 1500, problem: 300 };

interface Viewer {
  board: Board;
  card: { id: string };
  runId: string;
  port: number;
  mask: Mask;
  over: AbortSignal;
}

/** Shows a run its card's commit in a browser, and attaches the screenshots that it asks for. */
@Injectable()
export class Previews {
  private readonly live = new Map<string, { run: Viewer; preview: Preview }>();
  private readonly browseOnWorker;

  constructor(
    private readonly door: CardDoor,
    private readonly policies: Policies,
    private readonly secrets: SecretStore,
    private readonly executors: Executors,
    workers: CardWorkers,
  ) {
    this.browseOnWorker = workers.define('browse', (_, actor: Actor, change: Change, steps: Step[]) =>
      this.browseHere(actor, change, steps),
    );
  }

  /** The run can browse while it is played. This settles once whatever that started is gone. */
  async during(run: Viewer, play: (preview: Preview) => Promise<void>): Promise<void> {
    const { executor, settings } = run.board;
    // The browser is this machine's, and not in a board's image.
    const forBrowser = executor === 'host' ? 'host' : 'sandbox';
    const preview = new Preview(run.over, (access) =>
      this.executors.get(forBrowser, access, { settings: settings.sandbox }),
    );
    this.live.set(run.runId, { run, preview });
    try {
      await play(preview);
    } finally {
      this.live.delete(run.runId);
      await preview.close();
    }
  }

  async browse(actor: Actor, cardId: string, steps: Step[] = []): Promise<BrowseResult> {
    const allowed = await this.door.submit(actor, cardId, mayBrowse);
    if (allowed instanceof Refusal) return allowed;
    const change = allowed.answer;
    return change instanceof Refusal ? change : this.browseOnWorker(allowed.card.id, actor, change, steps);
  }

  private async browseHere(actor: Actor, change: Change, steps: Step[]): Promise<BrowseResult> {
    const { run, preview } = this.live.get(actor.id) ?? {};
    if (!run || !preview) return forbidden('This run has ended.');
    const work = () => this.view(actor, run, preview, change, steps).catch((error: unknown) => this.giveUp(run, error));
    return denySteps(steps) ?? preview.answer(steps, work);
  }

  private async view(actor: Actor, run: Viewer, preview: Preview, change: Change, steps: Step[]) {
    const { board, card, port, mask } = run;
    const policy = await this.policies.at(board, change.base);
    if (policy instanceof Refusal) return policy;
    const { config } = policy;
    const { repository } = board;
    const setup = new Setup(config, repository.mirror.snapshots);
    const secrets = async () => ({ ...(await this.secrets.variablesFor(board.key, 'checks')), PORT: String(port) });
    const benchFor = (signal: AbortSignal) =>
      new Bench({ repository, config, setup, secrets, signal }, card.id, change);

    const seen = await preview.see({ commit: change.commit, config, port, mask, benchFor }, steps);
    return seen instanceof Refusal ? seen : this.record(actor, card.id, change.commit, fitToShow(seen, mask));
  }

  private async record(actor: Actor, cardId: string, commit: string, sighting: Sighting): Promise<Viewing> {
    const { shots, failure } = sighting;
    const receipts: (string | Refusal)[] = [];
    for (const { image, mediaType, ...shown } of shots) {
      const file = {
        kind: 'screenshot',
        name: mediaType.replace('image/', 'preview.'),
        bytes: Buffer.from(image, 'base64'),
      } as const;
      const result = await this.door.submit(actor, cardId, attachArtifact(file, { commit, ...shown }));
      const attached = result instanceof Refusal ? result : result.answer;
      receipts.push(attached instanceof Refusal ? attached : `Attached as ${attached.id}: ${shown.caption}`);
    }
    const isFailure = failure !== null || receipts.some((receipt) => receipt instanceof Refusal);
    return { text: describeSighting(sighting, receipts.map(String)), isFailure, shots };
  }

  /** No agent could do better, so the run ends with no retry, and a person is told. */
  private async giveUp({ card, runId, mask, over }: Viewer, error: unknown): Promise<Refusal> {
    const remedy = error instanceof BrowserFault ? `\n${CHROMIUM_REMEDY}` : '';
    const cause = clip(mask.text(messageOf(error)), 2000) + remedy;
    if (!over.aborted)
      await this.door.submit(SYSTEM, card.id, stopForMachine(runId, cause)).catch(faultLog('previews', { run: runId }));
    return unavailable(`A fault of the machine, not of the change: ${cause}`);
  }
}

/** Text is masked before it is cut, which could leave half of a secret. */
function fitToShow({ shots, failure, page, outline, problems }: Sighting, mask: Mask): Sighting {
  const fit = (text: string, room = ROOM.problem) => clip(mask.text(text), room).toWellFormed();
  const fitEach = (texts: string[]) => texts.map((text) => fit(text));
  return {
    shots: shots.map((shot) => ({
      ...shot,
      caption: fit(shot.caption),
      page: fit(shot.page),
      problems: fitEach(shot.problems.slice(0, 5)),
    })),
    failure: failure && fit(failure, ROOM.failure),
    page: fit(page),
    outline: fit(outline, ROOM.outline),
    problems: fitEach(problems),
  };
}
