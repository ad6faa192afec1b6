import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { counted } from '../../ui/counted';
import { boardOf, PlaceLink } from '../../ui/place';
import { Section } from '../../ui/section';
import { Alert } from '../../ui/states';
import { LineCounts } from './line-counts';
import { Spelled } from '../../ui/spelled';

const FILES_SHOWN = 6;

const SUMMARY = graphql(`
  query ChangesSummary($cardId: String!) {
    changes(cardId: $cardId) {
      fileCount
      added
      deleted
      files {
        path
        added
        deleted
        outsidePlan
      }
    }
  }
`);

/** A section of the card's panel. It is left out until the card has changed a file. */
export function ChangesSummary({ cardId, revision }: { cardId: string; revision: string }) {
  const { data, problem } = useQuery(SUMMARY, { cardId }, revision);
  const changes = data?.changes;
  if (!changes?.fileCount) {
    if (!problem || problem.unreachable) return null;
    return (
      <Section title="Changes">
        <Alert message={problem.message} />
      </Section>
    );
  }

  const page = { view: 'review', board: boardOf(cardId), card: cardId };
  return (
    <Section title="Changes" note={<LineCounts {...changes} />}>
      <ul>
        {changes.files.slice(0, FILES_SHOWN).map((file) => (
          <li key={file.path}>
            <PlaceLink
              to={{ ...page, file: file.path }}
              className="-mx-1.5 flex items-baseline gap-2 rounded-md px-1.5 py-0.5 hover:bg-ink/4"
            >
              <code className="truncate">
                <Spelled text={file.path} />
              </code>
              <span className="flex-1 text-xs whitespace-nowrap text-muted">
                {file.outsidePlan && 'outside the plan'}
              </span>
              <LineCounts {...file} />
            </PlaceLink>
          </li>
        ))}
      </ul>
      <PlaceLink
        to={page}
        className="inline-flex h-7 items-center rounded-md border bg-raised px-2.5 text-xs font-medium hover:border-edge pointer-coarse:h-9"
      >
        Review {counted(changes.fileCount, 'file')}
      </PlaceLink>
    </Section>
  );
}
