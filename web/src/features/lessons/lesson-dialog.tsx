import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { useDraft } from '../../ui/draft';
import { Labelled, TextArea } from '../../ui/form';
import { RepositorySelect } from '../repositories/repository-select';
import type { BoardSummary } from '../workspace/viewer';
import { ACCEPT_LESSON, ADD_LESSON, type Lesson } from './lessons.operations';

interface Props {
  board: BoardSummary;
  /** Without one, it writes a new lesson. */
  lesson?: Lesson;
  onSent: () => void;
  onClose: () => void;
}

export function LessonDialog({ board: { key, repositories }, lesson, onSent, onClose }: Props) {
  const [draft, setDraft] = useDraft(`lesson:${key}:${lesson?.id ?? 'new'}`);
  const saved = { text: lesson?.text ?? '', paths: lesson?.paths.join('\n') ?? '', repository: '' };
  const fields = { ...saved, ...(JSON.parse(draft || '{}') as Partial<typeof saved>) };
  const field = (name: keyof typeof saved) => ({
    value: fields[name],
    onText: (text: string) => setDraft(JSON.stringify({ ...fields, [name]: text })),
  });

  function close() {
    setDraft('');
    onClose();
  }
  function submit() {
    const written = { key, text: fields.text, paths: fields.paths.split('\n') };
    const sent = lesson
      ? send(ACCEPT_LESSON, { ...written, id: lesson.id }, close)
      : send(ADD_LESSON, { ...written, repository: fields.repository || null }, close);
    return sent.finally(onSent);
  }
  return (
    <AskDialog
      title={lesson ? 'Edit the lesson' : 'Write a lesson'}
      action={lesson?.state === 'proposed' ? 'Save and accept' : 'Save lesson'}
      disabled={!fields.text.trim()}
      submit={submit}
      onClose={close}
    >
      <Labelled label="Lesson" hint="A rule in a sentence or two. Briefs have room for only a few.">
        <TextArea label="Lesson" rows={4} placeholder="Money is in whole cents. Round half up." {...field('text')} />
      </Labelled>
      <Labelled label="Paths" hint="A glob a line. With none, it applies to every card.">
        <TextArea
          label="Paths"
          placeholder="src/billing/**"
          spellCheck={false}
          autoCapitalize="off"
          {...field('paths')}
        />
      </Labelled>
      {!lesson && <RepositorySelect among={repositories} {...field('repository')} />}
    </AskDialog>
  );
}
