import { Button } from '../../ui/button';
import type { Revision } from './review.operations';

interface Props {
  read: Revision;
  newest: Revision;
  since: string | null;
  onLoad: (since: string | null) => void;
}

export function MovedNotice({ read, newest, since, onLoad }: Props) {
  const isNewCommit = newest.commit !== read.commit;
  return (
    <div role="status" className="flex flex-wrap items-center gap-2 border-b bg-accent-wash px-4 py-1.5">
      <p className="mr-2">
        {isNewCommit ? (
          <>
            The branch has moved to <code>{newest.commit.slice(0, 7)}</code>. You are reading{' '}
            <code>{read.commit.slice(0, 7)}</code>.
          </>
        ) : (
          'The base branch has moved, and the diff with it.'
        )}
      </p>
      <Button onClick={() => onLoad(since)}>Load it</Button>
      {isNewCommit && <Button onClick={() => onLoad(read.commit)}>Show only what changed</Button>}
    </div>
  );
}
