import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { request, type Problem } from '../../graphql/request';
import { send } from '../../graphql/send';
import { useAction } from '../../ui/form';
import type { Drafts } from './drafts';
import { CREATE, FILE, SAVE, type FileView } from './workbench.operations';

/** One file as the worktree has it, and the person's unsaved text over it. */
export function useFile(cardId: string, path: string, revision: string, drafts: Drafts) {
  const [{ file, problem }, setReading] = useState<{ file?: FileView; problem?: Problem }>({});
  const saving = useAction();
  /** An answer from before a save must not put the old text back. */
  const turn = useRef(0);

  async function read() {
    const mine = ++turn.current;
    const { data, problem: trouble } = await request(FILE, { cardId, path });
    if (mine !== turn.current) return data?.file;
    setReading((last) => ({ file: trouble?.unreachable ? last.file : data?.file, problem: trouble }));
    // A save may have arrived although its answer did not.
    drafts.change((all) => all.get(path)?.text === data?.file.text && all.delete(path));
    return data?.file;
  }
  const readAgain = useEffectEvent(read);
  useEffect(() => void readAgain(), [revision]);

  const draft = drafts.all.get(path);
  const discard = () => drafts.change((all) => all.delete(path));

  function edit(text: string) {
    // During a save, the text that the file had is a change again.
    if (text === file?.text && !saving.busy) discard();
    else drafts.change((all) => all.set(path, { text, version: all.get(path)?.version ?? file?.version ?? '' }));
  }

  function noteSaved(text: string, version: string) {
    turn.current++;
    setReading({ file: { text, version, note: null } });
    drafts.change((all) => {
      const since = all.get(path)?.text ?? text;
      return since === text ? all.delete(path) : all.set(path, { text: since, version });
    });
  }

  /** A file that is gone is made again, which replaces nothing either. */
  function save(replaces = draft?.version) {
    if (!draft || replaces === undefined) return;
    const { text } = draft;
    const onSaved = ({ version }: { version: string | null }) => noteSaved(text, version ?? '');
    saving.run(async () => {
      const refusal = await (file || !problem || problem.unreachable
        ? send(SAVE, { cardId, path, text, replaces }, onSaved)
        : send(CREATE, { cardId, path, text }, onSaved));
      const now = refusal ? await read() : undefined;
      // A conflict is shown for as long as it lasts, and a refusal until the next save.
      return now && now.version !== replaces ? undefined : refusal;
    });
  }

  const isOvertaken = draft !== undefined && file !== undefined && file.version !== draft.version && !saving.busy;
  return { file, problem, draft, isOvertaken, saving, read, edit, discard, save };
}
