import { Upload } from 'lucide-react';
import { useRef, useState } from 'react';
import { request } from '../../graphql/request';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Alert } from '../../ui/states';
import type { useWorkflowDraft } from './use-workflow-draft';
import { CHECK_WORKFLOW, type Shipped } from './workflow.operations';

const MOST_MB = 2;

interface Props {
  boardKey: string;
  shipped: Shipped;
  draft: ReturnType<typeof useWorkflowDraft>;
}

/** The ways to begin a draft from another workflow: a shipped one, or a file. */
export function Sources({ boardKey: key, shipped, draft }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const { busy, refusal, run } = useAction();
  const [offered, setOffered] = useState<Parameters<typeof draft.replace>>();
  const offer: typeof draft.replace = (...source) => (draft.isDirty ? setOffered(source) : draft.replace(...source));

  /** The server turns another tool's file into a workflow. One that does not load is opened as it is, to be mended. */
  async function importFile(file: File) {
    if (file.size > MOST_MB * 1024 * 1024) return `${file.name} is larger than the limit of ${MOST_MB} MB.`;
    const text = await file.text().catch(() => undefined);
    if (text === undefined) return `${file.name} cannot be read.`;
    const { data, problem } = await request(CHECK_WORKFLOW, { key, workflow: file.name, workflowYaml: text });
    if (problem) return problem.message;
    const { workflow, notes } = data.checkWorkflow;
    offer(workflow?.yaml ?? text, { name: file.name, notes });
    return undefined;
  }

  return (
    <>
      <Alert message={refusal} />
      <Menu items={shipped.map(({ name, yaml }) => ({ label: name, onSelect: () => offer(yaml) }))}>Start from</Menu>
      <Button disabled={busy} title="A workflow of Sluice or of Kandev" onClick={() => input.current?.click()}>
        <Upload /> Import
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) run(() => importFile(file));
          // Otherwise the same file could not be chosen again.
          target.value = '';
        }}
      />
      {offered && (
        <AskDialog
          title="Replace your draft?"
          action="Replace"
          submit={() => Promise.resolve(undefined)}
          onDone={() => {
            draft.replace(...offered);
            setOffered(undefined);
          }}
          onClose={() => setOffered(undefined)}
        >
          <p>What you have not saved is lost. The board keeps its workflow until you save.</p>
        </AskDialog>
      )}
    </>
  );
}
