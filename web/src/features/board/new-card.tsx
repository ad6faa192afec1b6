import { Plus } from 'lucide-react';
import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Form, TextArea, TextInput, useAction } from '../../ui/form';
import { useCommands } from '../../ui/commands';
import { goTo } from '../../ui/place';
import { Alert } from '../../ui/states';
import { CREATE_CARD } from './board.operations';

/** The draft outlives the dialog, and is cleared only once its card exists. */
export function NewCard({ boardKey }: { boardKey: string }) {
  const [isOpen, setOpen] = useState(false);
  const [title, setTitle] = useState('');
  const [description, setDescription] = useState('');
  const { busy, refusal, run } = useAction();
  useCommands('Board', [{ label: 'New card', key: 'c', run: () => setOpen(true) }]);

  function create() {
    const fields = { title: title.trim(), ...(description.trim() && { description }) };
    run(
      async () => {
        const answer = await request(CREATE_CARD, { key: boardKey, fields });
        // The first lane may be scrolled out of view, or too long to show its last card.
        if (answer.data?.result.__typename === 'Card') goTo({ board: boardKey, card: answer.data.result.id });
        return refusalIn(answer);
      },
      () => {
        setOpen(false);
        setTitle('');
        setDescription('');
      },
    );
  }

  return (
    <>
      <Button aria-keyshortcuts="c" onClick={() => setOpen(true)}>
        <Plus className="-ml-0.5" /> New card
        <kbd aria-hidden className="ml-0.5 font-sans text-muted">
          C
        </kbd>
      </Button>
      {isOpen && (
        <Dialog title={`New card in ${boardKey}`} onClose={() => setOpen(false)}>
          <Form onSubmit={create}>
            <TextInput
              label="Title"
              placeholder="What should change?"
              required
              readOnly={busy}
              value={title}
              onText={setTitle}
            />
            <TextArea
              label="Description"
              placeholder="Description, in Markdown. Optional: a rough card is enough."
              rows={5}
              readOnly={busy}
              value={description}
              onText={setDescription}
            />
            <Alert message={refusal} />
            <div className="mt-1 flex justify-end gap-2">
              <Button look="quiet" onClick={() => setOpen(false)}>
                Cancel
              </Button>
              <Button look="primary" type="submit" disabled={!title.trim()}>
                Create card
              </Button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
