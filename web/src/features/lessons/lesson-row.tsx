import { send } from '../../graphql/send';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { PlaceLink } from '../../ui/place';
import { Sentence } from '../../ui/sentence';
import { Spelled } from '../../ui/spelled';
import { Tag, Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { RemoveButton } from '../settings/remove-button';
import { ACCEPT_LESSON, DISMISS_LESSON, type Lesson } from './lessons.operations';

interface Props {
  boardKey: string;
  lesson: Lesson;
  readOnly: boolean;
  onEdit: () => void;
  onChanged: () => void;
}

export function LessonRow({ boardKey: key, lesson, readOnly, onEdit, onChanged }: Props) {
  const { id, repository, state, text, paths, cardId, cause, by, at, decidedBy } = lesson;
  const { busy, refusal, run } = useAction();
  const isProposed = state === 'proposed';
  // The words go with it, so that what is accepted is what was on the screen.
  const accept = () => run(() => send(ACCEPT_LESSON, { key, id, text, paths }, onChanged));
  const dismiss = () => send(DISMISS_LESSON, { key, id }, onChanged);

  return (
    <li aria-label={`Lesson ${id}`} className="flex flex-wrap items-start gap-x-3 gap-y-2 px-3.5 py-3">
      <div className="min-w-0 flex-1 basis-72 space-y-1 wrap-anywhere">
        <p className="font-medium">
          <Spelled text={text} />
        </p>
        <p className="flex flex-wrap items-center gap-1.5 text-xs/5 text-muted">
          {repository && <Tag>{repository}</Tag>}
          {paths.length === 0 && 'Everywhere'}
          {paths.map((path) => (
            <code key={path} className="rounded bg-ink/6 px-1">
              <Spelled text={path} />
            </code>
          ))}
        </p>
        <p className="text-xs/5 text-muted">
          {cardId ? (
            <>
              Proposed by {by} on{' '}
              <PlaceLink to={{ board: key, card: cardId }} className="link hover:text-ink">
                {cardId}
              </PlaceLink>
            </>
          ) : (
            `Written by ${by}`
          )}
          , <Time at={at} />
          {cardId && !isProposed && ` · accepted by ${decidedBy}`}
        </p>
        {cause && (
          <p title={cause} className="line-clamp-2 border-l-2 pl-2 text-xs/5 text-muted">
            <Sentence text={cause} />
          </p>
        )}
        <Alert message={refusal} />
      </div>
      {!readOnly && (
        <div className="ml-auto flex items-center gap-1">
          <Button look="quiet" onClick={onEdit}>
            Edit
          </Button>
          {isProposed ? (
            <>
              <Button look="quiet" disabled={busy} onClick={() => run(dismiss)}>
                Dismiss
              </Button>
              <Button disabled={busy} onClick={accept}>
                Accept
              </Button>
            </>
          ) : (
            <RemoveButton name={`lesson ${id}`} remove={dismiss}>
              Later briefs will not hold it, and it will not be proposed again.
            </RemoveButton>
          )}
        </div>
      )}
    </li>
  );
}
