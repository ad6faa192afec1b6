import { useState } from 'react';
import { request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { counted } from '../../ui/counted';
import { Dialog } from '../../ui/dialog';
import { useDraft } from '../../ui/draft';
import { Form, TextArea, useAction } from '../../ui/form';
import { inWords } from '../../ui/outline';
import { Alert } from '../../ui/states';
import { Spot } from './remark-card';
import { SEND_BACK, whyNotSaved, type Card, type Remark, type Shown } from './review.operations';
import { closeBox, newId, saveBox, useBoxTexts, type Boxes } from './use-boxes';

interface Props {
  card: Card;
  shown: Shown;
  /** The lane that takes the card, if any. */
  to: string | null;
  drafts: Remark[];
  boxes: Boxes;
  reload: () => void;
  onClose: () => void;
}

function whatFollows(lane: string, to: string | null): string {
  if (to === null) return `The card stays in ${lane}. Whoever next writes its code reads this first.`;
  if (to === lane) return `The card stays in ${lane}. Whoever has it is interrupted, and reads this first.`;
  return `The card goes from ${lane} to ${to}. Whoever takes it there reads this first.`;
}

export function SendBack({ card, shown: { cardId, commit }, to, drafts, boxes, reload, onClose }: Props) {
  const [note, setNote] = useDraft(`${cardId}/review-note`);
  // Kept until it is known to have arrived, so that a second try after a lost answer sends nothing again.
  const [batchId, setBatchId] = useDraft(`${cardId}/batch`);
  const [spareId] = useState(newId);
  const texts = useBoxTexts(cardId);
  const { busy, refusal, run } = useAction();

  // A box that cannot be saved, as when the batch is full, must not hold up the comments that can be sent.
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const going = boxes.boxes.filter(({ id }) => !leftOut.includes(id));
  const typed = going.flatMap((box) => {
    const text = texts[box.id];
    return text?.trim() ? { ...box, text } : [];
  });
  const comments = [...drafts.filter(({ id }) => !typed.some((box) => box.id === id)), ...typed];

  async function send() {
    for (const box of typed) {
      const answer = await saveBox(box, box.text);
      const why = whyNotSaved(answer);
      if (!why) continue;
      if (answer.problem) return why;
      setLeftOut([...leftOut, box.id]);
      return `${box.path}:${box.line} is left out, and stays in its box. ${why}`;
    }
    going.forEach(closeBox);
    const id = batchId || spareId;
    setBatchId(id);
    const why = whyNotSaved(await request(SEND_BACK, { cardId, commit, id, note, from: card.lane }));
    reload();
    return why;
  }
  function finish() {
    setNote('');
    setBatchId('');
    onClose();
  }

  return (
    <Dialog title={`Send ${card.id} back`} onClose={onClose}>
      <Form onSubmit={() => run(send, finish)}>
        <TextArea
          label="Note"
          placeholder={comments.length > 0 ? 'A note on the whole change (optional)' : 'What should change?'}
          rows={3}
          value={note}
          onText={setNote}
        />
        {comments.length > 0 && (
          <ul aria-label="Comments" tabIndex={0} className="max-h-52 divide-y overflow-y-auto rounded-md border">
            {comments.map(({ id, path, line, text }) => (
              <li key={id} className="px-2.5 py-1.5">
                <Spot path={path ?? ''} line={line} />
                <p className="line-clamp-2">{text}</p>
              </li>
            ))}
          </ul>
        )}
        <p className="text-xs text-muted">{whatFollows(inWords(card.lane), to && inWords(to))}</p>
        <Alert message={refusal} />
        <div className="mt-1 flex justify-end gap-2">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button look="primary" type="submit" disabled={busy || (comments.length === 0 && !note.trim())}>
            {comments.length > 0 ? `Send ${counted(comments.length, 'comment')}` : 'Send the note'}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
