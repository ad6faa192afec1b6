import { Download } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Reading, usePolling } from '../../ui/reading';
import { Alert } from '../../ui/states';
import { ProblemList } from '../card/editor/problem-list';
import { YamlArea, type YamlAreaHandle } from '../card/editor/yaml-area';
import { download } from '../receipts/download';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { ChangeDialog } from './change-dialog';
import { Notes } from './notes';
import { Sources } from './sources';
import { useCheck, useWorkflowDraft } from './use-workflow-draft';
import { WorkflowDiagram } from './workflow-diagram';
import { BOARD_WORKFLOW, type Proposal, type Saved, type Shipped } from './workflow.operations';

const ORIGINS: Partial<Record<string, string>> = {
  shipped: 'as it ships with Sluice',
  custom: 'kept on this board',
  repository: 'following .sluice/workflow.yaml on the base branch',
};

export function WorkflowPage({ board }: { board: BoardSummary }) {
  const reading = useQuery(BOARD_WORKFLOW, { key: board.key });
  usePolling(Boolean(reading.data?.boardWorkflow.cardsLeft), reading.reload);
  return (
    <div className="flex flex-1 flex-col gap-3 px-4 py-6 md:px-8 lg:min-h-0">
      <Reading of={reading} what="the workflow">
        {({ boardWorkflow, workflows }) => (
          <Editor board={board} saved={boardWorkflow} shipped={workflows} reload={reading.reload} />
        )}
      </Reading>
    </div>
  );
}

interface Props {
  board: BoardSummary;
  saved: Saved;
  shipped: Shipped;
  reload: () => void;
}

function Editor({ board, saved, shipped, reload }: Props) {
  const { isAdmin } = rightsOn(board);
  const draft = useWorkflowDraft(board.key, saved);
  const { text, isDirty, imported } = draft;
  const known = useCheck(board.key, isDirty ? text : undefined);
  const area = useRef<YamlAreaHandle>(null);
  const [proposal, setProposal] = useState<Proposal>();

  const problems = useMemo(
    () =>
      (known?.check?.problems ?? []).map(({ line, column, message }) => ({
        line: line ?? 1,
        column: column ?? 1,
        message,
        blocks: true,
      })),
    [known],
  );
  const isBroken = known?.check?.workflow === null;
  const maySave = isDirty && draft.over === saved.revision && !(isBroken && known.text === text);

  /** A shipped workflow that is saved by its name goes on following Sluice's own. */
  function review() {
    const same = shipped.find(({ yaml }) => yaml === text);
    if (maySave) setProposal(same ? { workflow: same.id } : { workflowYaml: text });
  }
  function showLane(id: string) {
    const named = new RegExp(`\\bid["']?: *["']?${id}(?![\\w-])`, 'g');
    named.lastIndex = Math.max(text.search(/^lanes:/m), 0);
    area.current?.goTo({ line: text.slice(0, named.exec(text)?.index ?? 0).split('\n').length, column: 1 });
  }

  return (
    <>
      <div className="flex flex-wrap items-end gap-2">
        <div className="mr-auto space-y-1">
          <h1 className="text-xl font-semibold tracking-tight">Workflow</h1>
          <p className="text-muted">
            {saved.workflow.name}, {ORIGINS[saved.origin]}. {!isAdmin && 'An admin of the board can change it.'}
          </p>
        </div>
        {isAdmin && <Sources boardKey={board.key} shipped={shipped} draft={draft} />}
        <Button onClick={() => download('workflow.yaml', text)}>
          <Download /> Export
        </Button>
        {isAdmin && (saved.origin !== 'repository' || saved.trouble) && (
          <Button onClick={() => setProposal({ fromRepository: true })}>Follow the repository</Button>
        )}
      </div>
      <Alert message={saved.trouble ?? undefined} />
      {imported && <Notes title={`About ${imported.name}`} notes={imported.notes} />}
      <div className="grid overflow-hidden lg:flex-1 rounded-lg border max-lg:grid-cols-1 lg:min-h-80 lg:grid-cols-2 lg:grid-rows-1">
        <div className="flex min-h-0 flex-col bg-raised max-lg:h-[60vh]">
          <YamlArea
            ref={area}
            label="Workflow as YAML"
            value={text}
            isLocked={!isAdmin}
            problems={!known || known.text === text ? problems : undefined}
            onText={draft.setText}
            onSave={review}
            onLeave={() => document.querySelector('main')?.focus()}
          />
          <ProblemList problems={problems} onChoose={(problem) => area.current?.goTo(problem)} />
        </div>
        <section aria-label="Diagram" className="space-y-3 overflow-y-auto bg-sunken py-4 max-lg:border-t lg:border-l">
          {isBroken && (
            <p className="px-4 text-center text-xs text-muted">This is the last version with no problems.</p>
          )}
          <WorkflowDiagram workflow={known?.drawn ?? saved.workflow} onChoose={showLane} />
        </section>
      </div>
      {isAdmin && (
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p role="status" className="min-w-40 flex-1 text-xs text-muted">
            {known?.problem?.message ?? statusOf(saved, draft)}
          </p>
          {draft.over !== saved.revision && <Button onClick={draft.rebase}>Keep my draft</Button>}
          {isDirty && (
            <Button look="quiet" onClick={draft.discard}>
              Discard
            </Button>
          )}
          <Button look="primary" title="Ctrl or ⌘ with Enter" disabled={!maySave} onClick={review}>
            Review and save
          </Button>
        </div>
      )}
      {proposal && (
        <ChangeDialog
          boardKey={board.key}
          present={saved.workflow}
          revision={proposal.fromRepository ? saved.revision : draft.over}
          proposal={proposal}
          onDone={() => {
            if (!proposal.fromRepository) draft.discard();
            setProposal(undefined);
            reload();
          }}
          onClose={() => {
            setProposal(undefined);
            reload();
          }}
        />
      )}
    </>
  );
}

function statusOf({ revision, cardsLeft }: Saved, { over, isDirty }: { over: number; isDirty: boolean }): string {
  if (over !== revision)
    return 'The board’s workflow has changed since you began. Your draft would replace that change.';
  if (cardsLeft > 0) return `Cards that have yet to move: ${cardsLeft.toLocaleString('en')}.`;
  return isDirty ? 'Not saved yet. This tab keeps the draft.' : '';
}
