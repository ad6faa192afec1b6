import { refusalIn, request } from '../../graphql/request';
import { Markdown } from '../../ui/markdown';
import { Avatar, Time } from '../../ui/stamps';
import { useViewer } from '../workspace/viewer';
import { COMMENTS, type Card, type Line } from './card.operations';
import { Composer } from './composer';
import { UPDATE_CARD } from './edit.operations';
import { Pages } from './pages';

export const usePeopleOn = ({ boardId }: Card) => useViewer().boards.find(({ key }) => key === boardId)?.people ?? [];

export function Comments({ card, revision, readOnly }: { card: Card; revision: string; readOnly: boolean }) {
  const people = usePeopleOn(card);
  const comment = ({ by, at, text, mentioned }: Line) => (
    <article className="flex gap-2.5">
      <span aria-hidden>
        <Avatar name={by} />
      </span>
      <div className="min-w-0 flex-1">
        <p className="flex items-baseline gap-2">
          <span className="truncate font-medium">{by}</span> <Time at={at} />
        </p>
        {/* A mark says that the person was told, so it is the server's word that counts. */}
        <Markdown
          text={text}
          people={mentioned?.length ? people.filter(({ id }) => mentioned.includes(id)) : undefined}
        />
      </div>
    </article>
  );
  return (
    <section aria-label="Comments" className="space-y-3 px-5 py-4">
      {!readOnly && (
        <Composer
          draft={`comment:${card.id}`}
          label="Comment"
          placeholder="Leave a comment. Type @ to mention someone."
          action="Comment"
          people={people}
          send={(text) => request(UPDATE_CARD, { cardId: card.id, fields: { comment: text } }).then(refusalIn)}
        />
      )}
      <Pages
        query={COMMENTS}
        what="comments"
        cardId={card.id}
        revision={revision}
        line={comment}
        empty={<p className="text-muted">No comments yet. Agents that work on the card read them too.</p>}
      />
    </section>
  );
}
