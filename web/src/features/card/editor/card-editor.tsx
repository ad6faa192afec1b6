import { CircleAlert, CircleX, Lock } from 'lucide-react';
import { useRef, useState } from 'react';
import { useQuery } from '../../../graphql/use-query';
import { Button } from '../../../ui/button';
import { useAction } from '../../../ui/form';
import { Alert, Failure, Loading } from '../../../ui/states';
import { CARD_DRAFT, type CardDraft, type DraftProblem } from '../edit.operations';
import { Conflict } from './conflict';
import { useCardDraft } from './use-card-draft';
import { YamlArea, type YamlAreaHandle } from './yaml-area';

interface Props {
  cardId: string;
  revision: string;
  onClose: () => void;
}

export function CardEditor(props: Props) {
  const { data, problem, reload } = useQuery(CARD_DRAFT, { cardId: props.cardId }, props.revision);
  if (data) return <Editor {...props} card={data.cardDraft} />;
  return problem ? (
    <Failure title="The editor did not load" message={problem.message} retry={reload} />
  ) : (
    <Loading what="the editor" />
  );
}

const NONE: DraftProblem[] = [];

function Editor({ cardId, revision, card, onClose }: Props & { card: CardDraft }) {
  const draft = useCardDraft(cardId, card, revision);
  const { text, isDirty, checked } = draft;
  const area = useRef<YamlAreaHandle>(null);
  const { busy, refusal, run } = useAction();
  const [tried, setTried] = useState<string>();

  function discard() {
    draft.discard();
    onClose();
  }
  function save() {
    setTried(text);
    if (isDirty) run(draft.save, discard);
    else onClose();
  }

  return (
    <section aria-label="Editor" className="flex min-h-0 flex-1 flex-col">
      {card.frozen.length > 0 && (
        <ul aria-label="Frozen" className="space-y-0.5 border-b bg-sunken px-5 py-2 text-xs/5 text-muted">
          {card.frozen.map(({ name, why }) => (
            <li key={name} className="flex gap-2">
              <Lock className="mt-0.75" /> {why}
            </li>
          ))}
        </ul>
      )}
      {checked?.conflict && (
        <Conflict
          conflict={checked.conflict}
          isBehind={checked.text !== text}
          onSettled={(settled, base) => {
            setTried(undefined);
            draft.replace(settled, base);
          }}
        />
      )}
      <YamlArea
        ref={area}
        value={text}
        isLocked={busy}
        problems={checked ? (checked.text === text ? checked.problems : undefined) : NONE}
        onText={draft.setText}
        onSave={save}
        onLeave={onClose}
      />
      <ul
        aria-label="Problems"
        aria-live="polite"
        className="max-h-36 shrink-0 overflow-y-auto border-t px-3.5 py-1.5 empty:hidden"
      >
        {checked?.problems.map((problem, index) => (
          <li key={index}>
            <button
              type="button"
              className="flex min-h-6 w-full cursor-pointer gap-2 rounded-md px-1.5 py-0.5 text-left text-xs/5 hover:bg-ink/4"
              onClick={() => area.current?.goTo(problem)}
            >
              {problem.blocks ? (
                <CircleX className="mt-0.75 text-bad" />
              ) : (
                <CircleAlert className="mt-0.75 text-muted" />
              )}
              <span className="shrink-0 text-muted tabular-nums">{`${problem.line}:${problem.column}`}</span>{' '}
              <span>
                {problem.message} {!problem.blocks && <span className="text-muted">· only its gate needs this</span>}
              </span>
            </button>
          </li>
        ))}
      </ul>
      <div className="flex shrink-0 items-center gap-2 border-t px-5 py-2.5">
        <div className="min-w-0 flex-1">
          {refusal && tried === text ? (
            <Alert message={refusal} />
          ) : (
            <p className="text-xs text-muted">{isDirty && 'Not saved yet. This tab keeps the draft.'}</p>
          )}
        </div>
        <Button look="quiet" onClick={discard}>
          {isDirty ? 'Discard' : 'Cancel'}
        </Button>
        <Button look="primary" title="Ctrl or ⌘ with Enter" disabled={busy || !isDirty} onClick={save}>
          Save
        </Button>
      </div>
    </section>
  );
}
