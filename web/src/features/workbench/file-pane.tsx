import { structuredPatch } from 'diff';
import { X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { onDemand } from '../../ui/on-demand';
import { Pending } from '../../ui/pending';
import { adjustPlace } from '../../ui/place';
import { Alert, Banner, Loading, Placard } from '../../ui/states';
import { Choice, Versions, type Side } from '../card/versions';
import type { Drafts } from './drafts';
import { useFile } from './use-file';

const CodeArea = onDemand(
  async () => (await import('./code-area')).CodeArea,
  () => <Loading what="the editor" />,
);

interface Props {
  cardId: string;
  path: string;
  revision: string;
  drafts: Drafts;
  /** More of its controls. */
  children: ReactNode;
}

export function FilePane({ cardId, path, revision, drafts, children }: Props) {
  const { file, problem, draft, isOvertaken, saving, read, edit, discard, save } = useFile(
    cardId,
    path,
    revision,
    drafts,
  );
  const text = draft?.text ?? file?.text ?? null;
  const choose = (side: Side) => (side === 'mine' ? save(file?.version ?? undefined) : discard());

  return (
    <section aria-label="Editor" className="flex min-h-0 min-w-0 flex-1 flex-col bg-raised">
      <div className="flex h-9 shrink-0 items-center gap-1 border-b pr-1.5 pl-3 text-xs pointer-coarse:h-11">
        <h2 title={path} className="truncate font-medium">
          {path}
        </h2>
        <span role="status" className="mr-auto ml-1 shrink-0 text-muted">
          {draft && 'Unsaved'}
        </span>
        {draft && !isOvertaken && (
          <>
            <Button look="quiet" onClick={discard}>
              Discard
            </Button>
            <Button look="primary" title="Ctrl or ⌘ with S" aria-busy={saving.busy} onClick={() => save()}>
              Save
            </Button>
          </>
        )}
        {children}
        <Button
          look="quiet"
          aria-label="Close the file"
          className="px-1.5!"
          onClick={() => adjustPlace({ file: undefined })}
        >
          <X />
        </Button>
      </div>
      {problem && text !== null && <Banner>{problem.message} Your text is kept here.</Banner>}
      {draft && file && isOvertaken && (
        <Overtaken theirs={file.text} note={file.note} mine={draft.text} onChoose={choose} />
      )}
      {draft && saving.refusal && (
        <div className="border-b px-3 py-1.5">
          <Alert message={saving.refusal} />
        </div>
      )}
      {text !== null ? (
        <CodeArea path={path} value={text} onText={edit} onSave={() => save()} />
      ) : file ? (
        <Placard title="This cannot be edited here">{file.note}</Placard>
      ) : (
        <Pending what="the file" problem={problem} retry={() => void read()} />
      )}
    </section>
  );
}

interface Rivals {
  theirs: string | null;
  note: string | null;
  mine: string;
  onChoose: (side: Side) => void;
}

function Overtaken({ theirs, note, mine, onChoose }: Rivals) {
  const passages = useMemo(() => (theirs === null ? undefined : differences(theirs, mine)), [theirs, mine]);
  return (
    <section aria-label="Conflict" className="shrink-0 space-y-2 border-b border-accent/45 bg-accent-wash px-3 py-2.5">
      <div role="alert">
        <h3 className="font-semibold text-accent">The file has changed since you began</h3>
        <p className="text-xs/5 text-muted">
          {note ??
            'Bring what you want of theirs into your text below, and keep yours. Or keep theirs, and drop yours.'}
        </p>
      </div>
      {passages && <Versions {...passages} />}
      {passages ? <Choice onChoose={onChoose} /> : <Button onClick={() => onChoose('theirs')}>Drop my text</Button>}
    </section>
  );
}

/** Only the passages that differ, unless they take too long to find. */
function differences(theirs: string, mine: string): Record<Side, string> {
  const patch = structuredPatch('', '', theirs, mine, '', '', { context: 1, maxEditLength: 500 });
  const without = (mark: string) =>
    patch?.hunks
      .map(({ lines }) =>
        lines.flatMap((line) => (line.startsWith(mark) || line.startsWith('\\') ? [] : line.slice(1))).join('\n'),
      )
      .join('\n⋯\n');
  return { theirs: without('+') ?? theirs, mine: without('-') ?? mine };
}
