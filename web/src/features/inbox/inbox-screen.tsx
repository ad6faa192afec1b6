import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { useCommands } from '../../ui/commands';
import { useAction } from '../../ui/form';
import { Button } from '../../ui/button';
import { Group, Page, Rows } from '../../ui/page';
import { adjustPlace, goTo, usePlace } from '../../ui/place';
import { Alert, Failure, Loading, OfflineBanner } from '../../ui/states';
import { WaitingLessons } from '../lessons/waiting-lessons';
import { groupBy } from '../review/group-by';
import { DISMISS_MENTIONS, INBOX, type Mention } from './inbox.operations';
import { MentionRow } from './mention-row';
import { NotificationSwitch } from './notification-switch';
import type { InboxWatch } from './use-inbox-watch';
import { WaitRow } from './wait-row';

export function InboxScreen({ watch }: { watch: InboxWatch }) {
  const { data, problem, reload } = useQuery(INBOX, {}, watch.revision);
  const open = usePlace().card;
  const dismissal = useAction();
  const { count = 0, waits = [], mentions = [] } = data?.inbox ?? {};
  const threads = groupBy(mentions, ({ cardId }) => cardId);

  const dismiss = (some: Mention[]) =>
    dismissal.run(() => request(DISMISS_MENTIONS, { ids: some.map(({ id }) => id) }).then(refusalIn), watch.stir);

  const cardIds = [...new Set([...waits.map(({ card }) => card.id), ...threads.keys()])];
  const step = (by: number) => adjustPlace({ card: cardIds[cardIds.indexOf(open ?? '') + by] ?? open }, 'replace');
  useCommands('Inbox', [
    { label: 'Next', key: 'j', keyOnly: true, run: () => step(1) },
    { label: 'Previous', key: 'k', keyOnly: true, run: () => step(-1) },
    open !== undefined && { label: `Open ${open}`, key: 'o', run: () => goTo({ card: open }) },
  ]);

  return (
    <main tabIndex={-1} className="flex min-h-0 flex-1 flex-col overflow-y-auto outline-none">
      {watch.offline && <OfflineBanner />}
      {!data &&
        (problem ? (
          <Failure title="The inbox did not load" message={problem.message} retry={reload} />
        ) : (
          <Loading what="the inbox" />
        ))}
      {data && (
        <Page title="Inbox" lead="What waits for a person, on all your boards." action={<NotificationSwitch />}>
          <Group title="Cards">
            <Rows empty="No card needs you. Approvals, questions and failed runs will arrive here.">
              {waits.map((wait) => (
                <WaitRow key={wait.card.id} wait={wait} isOpen={wait.card.id === open} />
              ))}
            </Rows>
          </Group>
          {threads.size > 0 && (
            <Group
              title="Mentions"
              action={
                <Button look="quiet" onClick={() => dismiss(mentions)}>
                  Dismiss all
                </Button>
              }
            >
              <Alert message={dismissal.refusal} />
              <Rows>
                {[...threads].map(([cardId, thread]) => (
                  <MentionRow
                    key={cardId}
                    mentions={thread}
                    isOpen={cardId === open}
                    onDismiss={() => dismiss(thread)}
                  />
                ))}
              </Rows>
            </Group>
          )}
          {count > waits.length + mentions.length && (
            <p className="text-center text-xs text-muted">
              {count - waits.length - mentions.length} older ones will show as these are dealt with.
            </p>
          )}
          <WaitingLessons revision={watch.revision} />
        </Page>
      )}
    </main>
  );
}
