import { Button } from './button';
import { adjustPlace, usePlace } from './place';

/** Steps through a log that is read newest first. Its place is `after` in the address. */
export function Pager({ next }: { next: string | null }) {
  const { after } = usePlace();
  return (
    <div className="flex gap-2">
      {after && <Button onClick={() => adjustPlace({ after: undefined })}>Newest</Button>}
      {next && <Button onClick={() => adjustPlace({ after: next })}>Older</Button>}
    </div>
  );
}
