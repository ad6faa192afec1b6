import { useQuery } from '../../graphql/use-query';
import { LinkButton } from '../../ui/link-button';
import { Group, Row, Rows } from '../../ui/page';
import { WAITING_LESSONS } from './lessons.operations';

/** For the inbox. No card waits for these, so they add nothing to its count. */
export function WaitingLessons({ revision }: { revision: string }) {
  const boards = useQuery(WAITING_LESSONS, {}, revision).data?.waitingLessons ?? [];
  if (boards.length === 0) return null;
  return (
    <Group title="Lessons" lead="No card waits for these.">
      <Rows>
        {boards.map(({ boardId, count }) => (
          <Row key={boardId} title={`${count} proposed on ${boardId}`}>
            <LinkButton to={{ view: 'lessons', board: boardId }} aria-label={`Read the lessons of ${boardId}`}>
              Read
            </LinkButton>
          </Row>
        ))}
      </Rows>
    </Group>
  );
}
