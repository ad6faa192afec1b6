import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { usePolling } from '../../ui/reading';
import { Spinner } from '../../ui/spinner';
import { Alert } from '../../ui/states';
import type { Machine } from './machine';
import { Copyable } from './open-in-editor';

const PREVIEW = graphql(`
  query Preview($cardId: String!) {
    preview(cardId: $cardId) {
      port
      url
      isAnswering
    }
  }
`);

export function PreviewBar({ cardId, machine }: { cardId: string; machine: Machine | undefined }) {
  const { data, problem, reload } = useQuery(PREVIEW, { cardId });
  const { port, url, isAnswering } = data?.preview ?? {};
  usePolling(true, reload, isAnswering ? 5000 : 500);
  if (!port) return <Alert message={problem?.message} />;

  return (
    <section aria-label="Preview" className="space-y-1.5 border-b bg-raised px-3 py-2 text-xs">
      <p role="status" className="flex flex-wrap items-center gap-x-2">
        {isAnswering ? (
          <>
            The preview answers at
            <a href={url} target="_blank" rel="noreferrer" className="font-medium link">
              {url}
            </a>
          </>
        ) : (
          <>
            <Spinner /> Waiting for it to listen on $PORT, which is {port}.
          </>
        )}
      </p>
      {isAnswering && machine?.ssh && (
        <>
          <p className="text-muted">It is on another machine. Run this on yours first:</p>
          <Copyable text={`ssh -N -L ${port}:localhost:${port} ${machine.ssh}`} />
        </>
      )}
    </section>
  );
}
