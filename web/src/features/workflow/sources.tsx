import { Upload } from 'lucide-react';
import { useRef, useState } from 'react';
import { request } from '../../graphql/request';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Select, useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Alert } from '../../ui/states';
import type { useWorkflowDraft } from './use-workflow-draft';
import { CHECK_WORKFLOW, CONVERT_KANDEV, type Shipped } from './workflow.operations';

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
  const [several, setSeveral] = useState<{ fileName: string; text: string; names: string[]; pick: string }>();
  const offer: typeof draft.replace = (...source) => (draft.isDirty ? setOffered(source) : draft.replace(...source));

  async function convert(fileName: string, text: string, pick?: string) {
    const { data, problem } = await request(CONVERT_KANDEV, { key, text, fileName, pick });
    if (problem) return problem.message;
    const { names, yaml, losses } = data.convertKandev;
    setSeveral(yaml ? undefined : { fileName, text, names, pick: '1' });
    const notes = losses.map(({ step, what, instead }) => `${step ?? 'The workflow'}: ${what}. ${instead}`);
    if (yaml) offer(yaml, { name: fileName, notes });
    return undefined;
  }

  /** A file that does not load is opened as it is, to be mended. */
  async function importFile(file: File) {
    if (file.size > MOST_MB * 1024 * 1024) return `${file.name} is larger than the limit of ${MOST_MB} MB.`;
    const text = await textOf(file);
    if (text === undefined) return `${file.name} cannot be read.`;
    if (text.includes('kandev_workflow')) return convert(file.name, text);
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
      {several && (
        <AskDialog
          title="Which workflow?"
          action="Import"
          submit={() => convert(several.fileName, several.text, several.pick)}
          onClose={() => setSeveral(undefined)}
        >
          <Select
            label="Workflow"
            options={several.names.map((label, index) => ({ label, value: String(index + 1) }))}
            value={several.pick}
            onText={(pick) => setSeveral({ ...several, pick })}
          />
        </AskDialog>
      )}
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

/** Unlike `file.text()`, a reader heeds the mark of UTF-16. */
function textOf(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(typeof reader.result === 'string' ? reader.result : undefined);
    reader.readAsText(file);
  });
}
