import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { useCommands } from '../../ui/commands';
import { useAction } from '../../ui/form';
import { Button } from '../../ui/button';
import { Group, Page, Rows } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { goTo, usePlace, type Place } from '../../ui/place';
import { Alert } from '../../ui/states';
import { WaitingLessons } from '../lessons/waiting-lessons';
import { groupBy } from '../review/group-by';
import { openRow } from './inbox-row';
import { DISMISS_MENTIONS, INBOX, type Mention } from './inbox.operations';
import { MentionRow } from './mention-row';
import { NotificationSwitch } from './notification-switch';
import { placeOfSession, SessionRow } from './session-row';
import type { InboxWatch } from './use-inbox-watch';
import { WaitRow } from './wait-row';

export function InboxScreen({ watch }: { watch: InboxWatch }) {
  const { data, problem, reload } = useQuery(INBOX, {}, watch.revision);
  const { card: open, session: openSession } = usePlace();
  const dismissal = useAction();
  const { count = 0, waits = [], sessions = [], mentions = [] } = data?.inbox ?? {};
  const threads = groupBy(mentions, ({ cardId }) => cardId);

  const dismiss = (some: Mention[]) =>
    dismissal.run(() => request(DISMISS_MENTIONS, { ids: some.map(({ id }) => id) }).then(refusalIn), watch.stir);

  const cardIds = new Set([...waits.map(({ card }) => card.id), ...threads.keys()]);
  const rows: Place[] = [...sessions.map(({ key }) => ({ session: key })), ...[...cardIds].map((card) => ({ card }))];
  function step(by: number) {
    const next = rows[rows.findIndex(({ card, session }) => card === open && session === openSession) + by];
    if (next) openRow(next);
  }
  const unshown = count - waits.length - sessions.length - mentions.length;
  useCommands('Inbox', [
    { label: 'Next', key: 'j', keyOnly: true, run: () => step(1) },
    { label: 'Previous', key: 'k', keyOnly: true, run: () => step(-1) },
    open !== undefined && { label: `Open ${open}`, key: 'o', run: () => goTo({ card: open }) },
    openSession !== undefined && { label: 'Open the session', key: 'o', run: () => goTo(placeOfSession(openSession)) },
  ]);

  return (
    <main tabIndex={-1} className="flex min-h-0 flex-1 flex-col overflow-y-auto outline-none">
      {!data && <Pending what="the inbox" problem={problem} retry={reload} />}
      {data && (
        <Page title="Inbox" lead="What waits for a person, on all your boards." action={<NotificationSwitch />}>
          {sessions.length > 0 && (
            <Group title="Sessions">
              <Rows>
                {sessions.map((one) => (
                  <SessionRow key={one.key} session={one} isOpen={one.key === openSession} onDismissed={watch.stir} />
                ))}
              </Rows>
            </Group>
          )}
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
          {unshown > 0 && (
            <p className="text-center text-xs text-muted">{unshown} older ones will show as these are dealt with.</p>
          )}
          <WaitingLessons revision={watch.revision} />
        </Page>
      )}
    </main>
  );
}
