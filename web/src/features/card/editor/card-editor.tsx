import { Lock } from 'lucide-react';
import { useRef, useState } from 'react';
import { useQuery } from '../../../graphql/use-query';
import { Button } from '../../../ui/button';
import { useAction } from '../../../ui/form';
import { Pending } from '../../../ui/pending';
import { Alert } from '../../../ui/states';
import { CARD_DRAFT, type CardDraft, type DraftProblem } from '../edit.operations';
import { Conflict } from './conflict';
import { ProblemList } from './problem-list';
import { useCardDraft } from './use-card-draft';
import { YamlArea, type YamlAreaHandle } from './yaml-area';

interface Props {
  cardId: string;
  revision: string;
  /** Its next move needs an approval of the plan. */
  mayApprove: boolean;
  onClose: () => void;
}

export function CardEditor(props: Props) {
  const { data, problem, reload } = useQuery(CARD_DRAFT, { cardId: props.cardId }, props.revision);
  if (data) return <Editor {...props} card={data.cardDraft} />;
  return <Pending what="the editor" problem={problem} retry={reload} />;
}

const NONE: DraftProblem[] = [];

function Editor({ cardId, revision, card, mayApprove, onClose }: Props & { card: CardDraft }) {
  const draft = useCardDraft(cardId, card, revision);
  const { text, isDirty, checked } = draft;
  const area = useRef<YamlAreaHandle>(null);
  const { busy, refusal, run } = useAction();
  const [tried, setTried] = useState<string>();

  function discard() {
    draft.discard();
    onClose();
  }
  function save(andApprove = false) {
    setTried(text);
    if (isDirty || andApprove) run(() => draft.save(andApprove), discard);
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
        label="Card as YAML"
        takesFocus
        value={text}
        isLocked={busy}
        problems={checked ? (checked.text === text ? checked.problems : undefined) : NONE}
        onText={draft.setText}
        onSave={() => save()}
        onLeave={onClose}
      />
      <ProblemList problems={checked?.problems ?? NONE} onChoose={(problem) => area.current?.goTo(problem)} />
      <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-5 py-2.5">
        <div className="min-w-32 flex-1">
          {refusal && tried === text ? (
            <Alert message={refusal} />
          ) : (
            <p className="text-xs text-muted">{isDirty && 'Not saved yet. This tab keeps the draft.'}</p>
          )}
        </div>
        <Button look="quiet" onClick={discard}>
          {isDirty ? 'Discard' : 'Cancel'}
        </Button>
        <Button
          look={mayApprove ? 'plain' : 'primary'}
          title="Ctrl or ⌘ with Enter"
          disabled={busy || !isDirty}
          onClick={() => save()}
        >
          Save
        </Button>
        {mayApprove && (
          <Button look="accent" disabled={busy} onClick={() => save(true)}>
            {isDirty ? 'Save and approve' : 'Approve'}
          </Button>
        )}
      </div>
    </section>
  );
}
