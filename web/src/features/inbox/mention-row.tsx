import { AtSign } from 'lucide-react';
import { Button } from '../../ui/button';
import { LinkButton } from '../../ui/link-button';
import { Markdown } from '../../ui/markdown';
import { InboxRow } from './inbox-row';
import type { Mention } from './inbox.operations';

interface Props {
  /** One card's, newest first. */
  mentions: [Mention, ...Mention[]];
  isOpen: boolean;
  onDismiss: () => void;
}

export function MentionRow({ mentions, isOpen, onDismiss }: Props) {
  const [{ cardId, title, by, text, at }] = mentions;
  return (
    <InboxRow
      icon={<AtSign className="text-accent" />}
      name={cardId}
      opens={{ card: cardId }}
      title={title}
      gist={`${by}: ${text}`}
      at={at}
      isOpen={isOpen}
    >
      {mentions.toReversed().map((mention) => (
        <div key={mention.id} className="border-l-2 pl-3">
          <p className="text-xs/5 font-medium">{mention.by}</p>
          <Markdown text={mention.text} />
        </div>
      ))}
      <div className="flex gap-2">
        <LinkButton to={{ card: cardId }} onClick={onDismiss}>
          Open the card
        </LinkButton>
        <Button look="quiet" onClick={onDismiss}>
          Dismiss
        </Button>
      </div>
    </InboxRow>
  );
}
