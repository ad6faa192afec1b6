import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { Group, Page, Rows } from '../../ui/page';
import { Reading, usePolling } from '../../ui/reading';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { LessonDialog } from './lesson-dialog';
import { LessonRow } from './lesson-row';
import { LESSONS, type Lesson } from './lessons.operations';

const LOOK_EVERY_MS = 5000;

export function LessonsScreen({ board }: { board: BoardSummary }) {
  const { key } = board;
  const { readOnly } = rightsOn(board);
  const reading = useQuery(LESSONS, { key });
  usePolling(!reading.problem, reading.reload, LOOK_EVERY_MS);
  const [open, setOpen] = useState<{ lesson?: Lesson }>();
  const write = () => setOpen({});
  useCommands('Lessons', [!readOnly && { label: 'Write a lesson', key: 'c', run: write }]);

  const rowsOf = (state: string) =>
    (reading.data?.lessons ?? [])
      .filter((lesson) => lesson.state === state)
      .map((lesson) => (
        <LessonRow
          key={lesson.id}
          {...{ boardKey: key, lesson, readOnly }}
          onEdit={() => setOpen({ lesson })}
          onChanged={reading.reload}
        />
      ));
  const proposed = rowsOf('proposed');
  return (
    <main tabIndex={-1} className="flex min-h-0 flex-1 flex-col overflow-y-auto outline-none">
      <Page
        title="Lessons"
        lead="Short notes that agents read before they work on the same paths."
        action={!readOnly && <Button onClick={write}>Write a lesson</Button>}
      >
        <Reading of={reading} what="the lessons">
          {() => (
            <>
              {proposed.length > 0 && (
                <Group title="Proposed" lead="No brief holds these until a person accepts them.">
                  <Rows>{proposed}</Rows>
                </Group>
              )}
              <Group title="Accepted">
                <Rows empty="None yet. Write one, or accept one that a rejection or a failed gate brings up.">
                  {rowsOf('accepted')}
                </Rows>
              </Group>
            </>
          )}
        </Reading>
      </Page>
      {open && <LessonDialog board={board} {...open} onSent={reading.reload} onClose={() => setOpen(undefined)} />}
    </main>
  );
}
