import { useEffect, useState } from 'react';
import { afterBackOff } from '../../graphql/back-off';
import { request, type Problem } from '../../graphql/request';
import { useDraft } from '../../ui/draft';
import { CHECK_WORKFLOW, type Check, type Saved, type Workflow } from './workflow.operations';

const CHECK_AFTER_MS = 300;

interface Draft {
  text: string;
  /** The revision of the board's workflow that it is to replace. */
  over: number;
  /** What was said of the file that it came from. The text that it became no longer tells that. */
  imported?: { name: string; notes: string[] };
}

/** The text being edited. Until the first keystroke it follows the board. */
export function useWorkflowDraft(boardKey: string, { workflow, revision }: Saved) {
  const [kept, keep] = useDraft(`workflow:${boardKey}`);
  const draft = kept ? (JSON.parse(kept) as Draft) : undefined;
  const text = draft?.text ?? workflow.yaml;
  const write = (next: Partial<Draft>) => keep(JSON.stringify({ text, over: revision, ...draft, ...next }));
  return {
    text,
    isDirty: draft !== undefined,
    over: draft?.over ?? revision,
    imported: draft?.imported,
    setText: (typed: string) => write({ text: typed }),
    replace: (text: string, imported?: Draft['imported']) => write({ text, imported, over: revision }),
    rebase: () => write({ over: revision }),
    discard: () => keep(''),
  };
}

/** What the server says of a text once the typing has paused, and the last workflow that loaded. */
export function useCheck(key: string, text: string | undefined) {
  const [known, setKnown] = useState<{ text: string; check?: Check; drawn?: Workflow; problem?: Problem }>();
  const [failures, setFailures] = useState(0);
  useEffect(() => {
    if (text === undefined) return undefined;
    const wanted = new AbortController();
    const ask = async () => {
      const { data, problem } = await request(CHECK_WORKFLOW, { key, workflowYaml: text });
      if (wanted.signal.aborted) return;
      const check = data?.checkWorkflow;
      setKnown((last) => ({ text, check, problem, drawn: check?.workflow ?? last?.drawn }));
      if (problem?.unreachable) wanted.signal.onabort = afterBackOff(failures + 1, () => setFailures(failures + 1));
    };
    const timer = setTimeout(() => void ask(), CHECK_AFTER_MS);
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [key, text, failures]);
  if (text === undefined && known) setKnown(undefined);
  return known;
}
