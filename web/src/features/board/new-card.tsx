import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { OpenDialog } from '../../ui/dialog.open';
import { useDraft } from '../../ui/draft';
import { Form, Labelled, Select, TextArea, TextInput, useAction } from '../../ui/form';
import { goTo, usePlace } from '../../ui/place';
import { Alert } from '../../ui/states';
import { CREATE_CARD } from '../card/edit.operations';
import { AlsoIn } from '../repositories/also-in';
import { RepositorySelect } from '../repositories/repository-select';
import type { BoardSummary } from '../workspace/viewer';
import { assignCard } from './card-changes';
import { placeOfCard } from './filters';
import { PRIORITIES, USUAL_PRIORITY } from './priority';

/** Chinese keyboards have two commas of their own. */
const labelsIn = (text: string) => [...new Set(text.split(/[,，、]/).map((label) => label.trim()))].filter(Boolean);

interface Props {
  board: BoardSummary;
  /** Something failed after the card was made, so that sending the form again would make a second. */
  onTrouble: (text: string) => void;
  onImport: () => void;
  onClose: () => void;
}

export function NewCard({ board: { key, people, repositories }, onTrouble, onImport, onClose }: Props) {
  const [title, setTitle] = useDraft(`new-card:${key}:title`);
  const [description, setDescription] = useDraft(`new-card:${key}:description`);
  const [labels, setLabels] = useDraft(`new-card:${key}:labels`);
  const [priority, setPriority] = useDraft(`new-card:${key}:priority`);
  const [assignee, setAssignee] = useDraft(`new-card:${key}:assignee`);
  const [chosen, setRepository] = useDraft(`new-card:${key}:repository`);
  const place = usePlace();
  const repository = repositories.find(({ name }) => name === (chosen || place.repo))?.name;
  const [also, setAlso] = useDraft(`new-card:${key}:also`);
  const first = repository ?? repositories[0]?.name;
  const others = repositories.map(({ name }) => name).filter((name) => name !== first);
  const further = also.split(',').filter((name) => others.includes(name));
  const { busy, refusal, run } = useAction();

  async function create() {
    const fields = {
      title: title.trim(),
      labels: labelsIn(labels),
      ...(further.length > 0 ? { repositories: [first, ...further] } : { repository }),
      ...(priority && { priority }),
      ...(description.trim() && { description }),
    };
    const answer = await request(CREATE_CARD, { key, fields });
    if (answer.data?.result.__typename !== 'Card') return refusalIn(answer);

    const { id } = answer.data.result;
    for (const clear of [setTitle, setDescription, setLabels, setPriority, setAssignee, setRepository, setAlso])
      clear('');
    onClose();
    // The first lane may be scrolled out of view, or a filter may hide the card.
    goTo(placeOfCard(place, key, id));
    const why = assignee && (await assignCard(id, assignee));
    if (why) onTrouble(`${id} was made, but not assigned. ${why}`);
    return undefined;
  }

  return (
    <OpenDialog title={`New card in ${key}`} onClose={onClose}>
      <Form onSubmit={() => run(create)}>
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
        <div className="grid grid-cols-2 gap-2 sm:grid-cols-[1fr_1fr_1.5fr] max-sm:*:last:col-span-2">
          <Labelled label="Priority">
            <Select label="Priority" options={PRIORITIES} value={priority || USUAL_PRIORITY} onText={setPriority} />
          </Labelled>
          <Labelled label="Assignee">
            <Select
              label="Assignee"
              options={[{ value: '', label: 'Nobody' }, ...people.map(({ id, name }) => ({ value: id, label: name }))]}
              value={assignee}
              onText={setAssignee}
            />
          </Labelled>
          <Labelled label="Labels">
            <TextInput label="Labels" placeholder="bug, checkout" readOnly={busy} value={labels} onText={setLabels} />
          </Labelled>
        </div>
        <RepositorySelect among={repositories} value={repository ?? ''} onText={setRepository} />
        <AlsoIn among={others} chosen={further} onChoose={(names) => setAlso(names.join())} />
        <Alert message={refusal} />
        <div className="mt-1 flex justify-end gap-2">
          <Button look="quiet" className="mr-auto -ml-2.5" onClick={onImport}>
            Import issues…
          </Button>
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button look="primary" type="submit" disabled={!title.trim()}>
            Create card
          </Button>
        </div>
      </Form>
    </OpenDialog>
  );
}
