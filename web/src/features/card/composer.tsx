import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Form, useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { MentionArea } from './mention-area';

interface Props {
  /** The name under which unsent text is kept. */
  draft: string;
  label: string;
  placeholder: string;
  action: string;
  /** Answers why it was refused, or undefined. */
  send: (text: string) => Promise<string | undefined>;
  people?: ComponentProps<typeof MentionArea>['people'];
  beside?: ReactNode;
}

/** The box for a comment, and for a message to a run. */
export function Composer({ draft, label, placeholder, action, send, people = [], beside }: Props) {
  const [text, setText] = useDraft(draft);
  const { busy, refusal, run } = useAction();
  return (
    <Form
      onSubmit={() =>
        run(
          () => send(text),
          () => setText(''),
        )
      }
    >
      <MentionArea
        label={label}
        placeholder={placeholder}
        required
        readOnly={busy}
        people={people}
        value={text}
        onText={setText}
      />
      <Alert message={refusal} />
      <div className="flex gap-2">
        {beside}
        <Button
          type="submit"
          title="Ctrl or ⌘ with Enter"
          look={text.trim() ? 'primary' : 'plain'}
          className="ml-auto"
          disabled={busy || !text.trim()}
        >
          {action}
        </Button>
      </div>
    </Form>
  );
}
