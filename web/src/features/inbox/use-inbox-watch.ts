import { useEffect, useState } from 'react';
import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { watch } from '../../graphql/watch';
import { notify } from './notifications';

const INBOX_CHANGED = graphql(`
  subscription InboxChanged {
    inboxChanged {
      news {
        cardId
        title
        text
      }
      session {
        key
        title
        text
      }
    }
  }
`);

const INBOX_COUNT = graphql(`
  query InboxCount {
    inbox {
      count
    }
  }
`);

export type InboxWatch = ReturnType<typeof useInboxWatch>;

/** Keeps the inbox's count current on every screen, and tells of news in it. */
export function useInboxWatch() {
  const [{ changes, offline }, setHeard] = useState({ changes: 0, offline: false });
  const stir = () => setHeard((heard) => ({ changes: heard.changes + 1, offline: false }));
  useEffect(
    () =>
      watch(
        INBOX_CHANGED,
        {},
        {
          onData({ inboxChanged: { news, session } }) {
            stir();
            if (news)
              void notify(news.cardId, `${news.cardId} ${news.title}`, news.text, { view: 'inbox', card: news.cardId });
            if (session)
              void notify(session.key, session.title, session.text, { view: 'sessions', session: session.key });
          },
          onLost: () => setHeard((heard) => ({ ...heard, offline: true })),
        },
      ),
    [],
  );
  const revision = String(changes);
  return { count: useQuery(INBOX_COUNT, {}, revision).data?.inbox.count ?? 0, revision, offline, stir };
}
