import { useEffect, useRef } from 'react';
import { Button } from '../../ui/button';
import { Form, TextArea, useAction } from '../../ui/form';
import { isComposing } from '../../ui/keys';
import { Alert } from '../../ui/states';
import { Spot } from './remark-card';
import { whyNotSaved } from './review.operations';
import { closeBox, saveBox, typeInBox, useBoxTexts, type Box, type Boxes } from './use-boxes';

interface Props {
  box: Box;
  /** The draft's text, if it is one that is being edited. */
  saved: string | undefined;
  isOnLine: boolean;
  boxes: Boxes;
  reload: () => void;
}

export function CommentBox({ box, saved = '', isOnLine, boxes, reload }: Props) {
  const text = useBoxTexts(box.cardId)[box.id] ?? saved;
  const { busy, refusal, run } = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  const isFocused = boxes.focused === box.id;
  useEffect(() => {
    if (isFocused) field.current?.focus();
  }, [isFocused]);

  const leave = () => field.current?.closest<HTMLElement>('[role=region]')?.focus({ preventScroll: true });
  function close() {
    if (field.current?.form?.contains(document.activeElement)) leave();
    closeBox(box);
  }
  function save() {
    run(
      () => saveBox(box, text).then(whyNotSaved),
      () => {
        close();
        reload();
      },
    );
  }

  return (
    <div className="max-w-3xl">
      <Form onSubmit={save}>
        {!isOnLine && <Spot {...box} />}
        <TextArea
          ref={field}
          label="Comment"
          placeholder="What should change here?"
          rows={3}
          readOnly={busy}
          value={text}
          onText={(typed) => typeInBox(box, typed)}
          onFocus={() => boxes.setFocused(box.id)}
          onBlur={() => boxes.setFocused((id) => (id === box.id ? undefined : id))}
          onKeyDown={({ nativeEvent: event }) => {
            if (event.key === 'Escape' && !isComposing(event)) (text === saved ? close : leave)();
          }}
        />
        <Alert message={refusal} />
        <div className="flex items-center justify-end gap-2">
          <span className="flex-1 text-xs text-muted">Only you see a draft.</span>
          <Button look="quiet" onClick={close}>
            Cancel
          </Button>
          <Button look="primary" type="submit" title="Ctrl or ⌘ with Enter" disabled={busy || !text.trim()}>
            Save draft
          </Button>
        </div>
      </Form>
    </div>
  );
}
