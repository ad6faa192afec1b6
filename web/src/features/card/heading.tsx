import { Flag, FolderGit2, Plus, Server, UserRound, X } from 'lucide-react';
import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Form, TextInput, useAction } from '../../ui/form';
import { isComposing } from '../../ui/keys';
import { Menu } from '../../ui/menu';
import { inWords } from '../../ui/outline';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { RepositoryMenu } from '../repositories/card-repository';
import type { Card } from './card.operations';
import { usePeopleOn } from './comments';
import { ASSIGN_CARD } from './edit.operations';
import { useFieldEdit, type SaveField } from './use-field-edit';

const PRIORITIES = ['urgent', 'high', 'medium', 'low'];
const TITLE = 'text-lg/6 font-semibold tracking-tight';

/** The title and the properties, each edited where it stands. */
export function Heading({ card, readOnly, reload }: { card: Card; readOnly: boolean; reload: () => void }) {
  const { id: cardId, title, priority, labels, assignee, repository } = card;
  const { save, trouble } = useFieldEdit(card, reload);
  const choosing = useAction();
  const people = usePeopleOn(card);

  if (readOnly) {
    return (
      <div className="space-y-2">
        <h2 className={TITLE}>{title}</h2>
        <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <Flag /> <span className="mr-2">{inWords(priority)}</span>
          <UserRound /> <span className="mr-2">{assignee?.name ?? 'Unassigned'}</span>
          {repository && (
            <>
              <FolderGit2 /> <span className="mr-2">{repository}</span>
            </>
          )}
          <WorkerName card={card} />
          {labels.map((label) => (
            <Tag key={label}>{label}</Tag>
          ))}
        </div>
      </div>
    );
  }

  const priorities = PRIORITIES.map((one) => ({
    label: inWords(one),
    checked: one === priority,
    onSelect: () => save('priority', one, priority),
  }));
  const assignees = [{ id: null, name: 'Nobody' }, ...people].map(({ id: personId, name }) => ({
    label: name,
    checked: personId === (assignee?.id ?? null),
    onSelect: () => choosing.run(() => request(ASSIGN_CARD, { cardId, personId }).then(refusalIn), reload),
  }));
  return (
    <div className="space-y-2">
      <Title card={card} save={save} />
      <div className="-ml-2.5 flex flex-wrap items-center gap-y-1">
        <Menu items={priorities} look="quiet" chevron={false} aria-label={`Priority: ${inWords(priority)}`}>
          <Flag /> {inWords(priority)}
        </Menu>
        <Menu items={assignees} look="quiet" chevron={false} aria-label={`Assignee: ${assignee?.name ?? 'Unassigned'}`}>
          <UserRound /> <span className="max-w-40 truncate">{assignee?.name ?? 'Unassigned'}</span>
        </Menu>
        <RepositoryMenu card={card} run={choosing.run} reload={reload} />
        <Labels labels={labels} save={save} />
        <span className="ml-2.5 flex min-w-0">
          <WorkerName card={card} />
        </span>
      </div>
      <Alert message={choosing.refusal} />
      {trouble}
    </div>
  );
}

function WorkerName({ card: { worker } }: { card: Card }) {
  if (!worker) return null;
  return (
    <span
      title="The worker that holds its worktree"
      className="mr-2 flex min-w-0 items-center gap-1.5 text-xs text-muted"
    >
      <Server /> <span className="sr-only">Worker:</span> <span className="max-w-40 truncate">{worker}</span>
    </span>
  );
}

function Title({ card: { id, title }, save }: { card: Card; save: SaveField }) {
  const [seen, setSeen] = useDraft(`title-seen:${id}`);
  const [text, setText] = useDraft(`title:${id}`);
  function edit(from: string) {
    setText(from);
    setSeen(from);
  }
  if (seen) {
    return (
      <InlineField
        label="Title"
        value={text}
        onText={setText}
        onSave={() => save('title', text.trim(), seen, () => edit(''))}
        onCancel={() => edit('')}
      />
    );
  }
  return (
    <h2 className={TITLE}>
      <button
        type="button"
        title="Edit the title"
        className="-mx-1.5 -my-0.5 cursor-text rounded-md px-1.5 py-0.5 text-left select-text hover:bg-ink/4"
        onClick={() => edit(title)}
      >
        {title}
      </button>
    </h2>
  );
}

function Labels({ labels, save }: { labels: string[]; save: SaveField }) {
  const [text, setText] = useState<string>();
  const add = (label: string) => save('labels', [...new Set([...labels, label])], labels, () => setText(undefined));
  return (
    <>
      {labels.map((label) => (
        <span key={label} className="ml-1.5 flex items-center rounded-full border pl-2 text-xs text-muted">
          {label}
          <button
            type="button"
            aria-label={`Remove the label ${label}`}
            className="flex h-6 w-6 shrink-0 cursor-pointer items-center justify-center rounded-full hover:text-ink"
            onClick={() =>
              save(
                'labels',
                labels.filter((other) => other !== label),
                labels,
              )
            }
          >
            <X className="size-3!" />
          </button>
        </span>
      ))}
      {text === undefined ? (
        <Button look="quiet" aria-label="Add a label" onClick={() => setText('')}>
          <Plus /> Label
        </Button>
      ) : (
        <div className="ml-2.5 w-full">
          <InlineField
            label="Label"
            value={text}
            onText={setText}
            onSave={() => add(text.trim())}
            onCancel={() => setText(undefined)}
          />
        </div>
      )}
    </>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onText: (text: string) => void;
  onSave: () => void;
  onCancel: () => void;
}

function InlineField({ onSave, onCancel, ...field }: FieldProps) {
  return (
    <Form onSubmit={onSave}>
      <div className="flex items-center gap-1.5">
        <TextInput
          {...field}
          placeholder={field.label}
          required
          autoFocus
          onKeyDown={(event) => {
            if (event.key === 'Escape' && !isComposing(event.nativeEvent)) onCancel();
          }}
        />
        <Button look="primary" type="submit">
          Save
        </Button>
        <Button look="quiet" aria-label="Cancel" className="px-1.5!" onClick={onCancel}>
          <X />
        </Button>
      </div>
    </Form>
  );
}
