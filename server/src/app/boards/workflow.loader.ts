import { Injectable } from '@nestjs/common';
import { Catalog } from '../../infra/config/catalog.js';
import type { BoardRow } from '../../infra/database/database.js';
import type { Mirror } from '../../infra/git/mirror.js';
import type { Signature } from '../../protocol/actor.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import type { Settings } from '../../protocol/settings/settings.js';
import { clip, list } from '../../protocol/text.js';
import type { Workflow } from '../../protocol/workflow.js';
import type { Change } from '../../protocol/workflows/change.js';
import { withPlanApproval } from '../../protocol/workflows/plan-approval.js';
import { restoreWorkflow } from '../../protocol/workflows/read.js';
import { isSpecialistPath, loadWorkflow, WORKFLOW_PATH, type LoadedWorkflow } from '../../protocol/workflows/source.js';

const MAX_SPECIALIST_FILES = 60;

export interface WorkflowChoice {
  /** The id of a shipped workflow, or the name of the file whose text is `workflowYaml`. */
  workflow?: string | null;
  workflowYaml?: string | null;
  pick?: string | null;
}

export interface Chosen extends LoadedWorkflow {
  origin: 'shipped' | 'custom' | 'repository';
}

/** Where a board's workflow comes from. */
export interface WorkflowState extends Pick<Chosen, 'origin' | 'yaml'> {
  revision: number;
  /** Why the repository's files are not the ones in force, if so. */
  trouble: string | null;
}

export type WorkflowColumns = Pick<BoardRow, Extract<keyof BoardRow, `workflow${string}`>>;
type Stored = Pick<BoardRow, 'workflowId' | 'workflowSource'>;
export type StoredChange = Stored & Pick<Change, 'named'> & { by: Signature };

export const columnsOf = ({ workflow, yaml, origin }: Omit<Chosen, 'notes'>) => ({
  workflowId: workflow.id,
  workflowSource: origin === 'shipped' ? null : yaml,
  workflowFollows: origin === 'repository',
});

/** Finds a workflow: among the shipped ones, in a text, on a base branch, or in a board's row. */
@Injectable()
export class WorkflowLoader {
  constructor(private readonly catalog: Catalog) {}

  shipped(): LoadedWorkflow[] {
    return [...this.catalog.workflows.values()];
  }

  named({ workflow: name, workflowYaml: text, pick }: WorkflowChoice): Chosen | Refusal {
    const { specialists, workflows } = this.catalog;
    if (typeof text === 'string') {
      const loaded = loadWorkflow({ name: name ?? 'workflow.yaml', text, pick }, specialists);
      return loaded instanceof Refusal ? loaded : { ...loaded, origin: 'custom' };
    }
    const loaded = workflows.get(name?.trim().toLowerCase() ?? 'default');
    const choices = list([...workflows.keys()], 30);
    return loaded
      ? { ...loaded, origin: 'shipped' }
      : notFound(`"${clip(name ?? '', 200)}" is neither a file nor one of: ${choices}.`);
  }

  /** For a new board that names none. A broken file is refused, since the default may lack gates that it asks for. */
  async unnamed(mirror: Mirror): Promise<Chosen | Refusal> {
    const found = await this.inRepository(mirror, await mirror.lastBase());
    return found instanceof Refusal && found.code === 'not_found' ? this.named({}) : found;
  }

  /** Specialists with no workflow beside them play in the default. `not_found` means that there is neither. */
  async inRepository({ snapshots, baseBranch }: Mirror, commit: string): Promise<Chosen | Refusal> {
    const paths = [...(await snapshots.list(commit)).keys()];
    const main = paths.find((path) => path.toLowerCase().replace(/\.yml$/, '.yaml') === WORKFLOW_PATH);
    const beside = paths.filter(isSpecialistPath);
    if (!main && beside.length === 0) return notFound(`${baseBranch} has no ${WORKFLOW_PATH}. Commit one there.`);
    if (beside.length > MAX_SPECIALIST_FILES) {
      return invalid(`.sluice/specialists has more files than the limit of ${MAX_SPECIALIST_FILES}.`);
    }
    const read = async (name: string) => ({ name, text: await snapshots.readSaved(commit, name) });
    const [file, others] = await Promise.all([
      main ? read(main) : { name: 'default', text: this.restore({ workflowId: 'default', workflowSource: null }).yaml },
      Promise.all(beside.map(read)),
    ]);
    const loaded = loadWorkflow(file, this.catalog.specialists, others);
    return loaded instanceof Refusal ? loaded : { ...loaded, origin: 'repository' };
  }

  of(row: BoardRow) {
    const { workflow, yaml } = this.restore(row);
    const { workflowRevision: revision, workflowTrouble: trouble } = row;
    const origin = row.workflowFollows ? 'repository' : row.workflowSource === null ? 'shipped' : 'custom';
    // The old one gets it too, or the change would send back every card that is past the gate.
    const inForce = (one: Workflow) => withPlanApproval(one, row.settings as Settings);
    const stored = row.workflowChange === null ? undefined : (JSON.parse(row.workflowChange) as StoredChange);
    const change = stored && {
      revision,
      was: inForce(this.restore(stored).workflow),
      named: stored.named,
      by: stored.by,
    };
    return {
      workflow: inForce(workflow),
      workflowState: { revision, origin, yaml, trouble } satisfies WorkflowState,
      change,
    };
  }

  private restore({ workflowId, workflowSource: yaml }: Stored): { workflow: Workflow; yaml: string } {
    if (yaml !== null) return { workflow: restoreWorkflow(yaml, this.catalog.specialists), yaml };
    const shipped = this.catalog.workflows.get(workflowId);
    if (!shipped) throw new Error(`No workflow ${workflowId} ships with this version of Sluice`);
    return shipped;
  }
}
