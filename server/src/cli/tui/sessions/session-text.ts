import type { SessionState } from '../../../protocol/sessions/session.js';
import type { ListedSession } from '../../sessions/listing.js';
import { paragraphs, span, verbatim, wrap, type Line, type Span } from '../ui/line.js';

type Session = Omit<ListedSession, 'startedAt' | 'updatedAt' | 'isHere'>;

export const STATES: Record<SessionState, Span> = {
  needs_approval: span('accent', 'needs approval'),
  working: span('focus', 'working'),
  done: span('good', 'done'),
  idle: span('plain', 'idle'),
  closed: span('muted', 'closed'),
  past: span('muted', 'past'),
};

export const titleOf = ({ title }: Pick<Session, 'title'>) => title || 'No prompt yet';

export function sessionLines(session: Session, width: number): Line[] {
  const { agent, id, cwd, branch, machine, state, detail, firstPrompt, sharedWith, cardId, isMine, owner } = session;
  const fact = (name: string, text: string | false | null | undefined) =>
    text ? wrap(text, width, 'plain', [span('muted', name.padEnd(8))]) : [];
  const waits = state === 'needs_approval';
  return paragraphs(
    waits && [[span('accent', '! It waits for an answer, in its own terminal')], ...verbatim(detail ?? '', width)],
    [
      ...fact('Folder', [cwd, branch && `on ${branch}`, machine && `(${machine})`].filter(Boolean).join(' ')),
      ...fact('Session', `${agent} ${id}`),
      ...fact('Owner', isMine === false && owner),
      ...fact('Shared', sharedWith && `with ${sharedWith}`),
      ...fact('Card', cardId),
      ...fact('Latest', !waits && detail !== firstPrompt && detail),
      ...fact('First', firstPrompt),
    ],
  );
}
