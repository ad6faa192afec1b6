import {
  Ban,
  CircleAlert,
  CircleDot,
  GitMerge,
  MessageCircleQuestion,
  Network,
  ShieldQuestion,
  Stamp,
  type LucideIcon,
} from 'lucide-react';
import { LinkButton } from '../../ui/link-button';
import { Attention } from '../card/attention';
import { InboxRow } from './inbox-row';
import type { Wait } from './inbox.operations';

const ICONS: Partial<Record<string, LucideIcon>> = {
  approval: Stamp,
  blocked: Ban,
  delivery: GitMerge,
  imported: CircleDot,
  permission: ShieldQuestion,
  plan_approval: Stamp,
  question: MessageCircleQuestion,
  replan: Network,
  split: Network,
};

const TO_READ: Partial<Record<string, string>> = { imported: 'Read the card', plan_approval: 'Read the plan' };

export function WaitRow({ wait, isOpen }: { wait: Wait; isOpen: boolean }) {
  const { card, since, question, commit, order } = wait;
  const reason = card.attention?.reason ?? '';
  const Icon = ICONS[reason] ?? CircleAlert;
  const place = { board: card.boardId, card: card.id };
  return (
    <InboxRow
      icon={<Icon className="text-accent" />}
      name={card.id}
      opens={{ card: card.id }}
      title={card.title}
      gist={`${reason === 'blocked' ? 'Blocked · ' : ''}${card.activity ?? ''}`}
      at={since}
      isOpen={isOpen}
    >
      {/* An outsider's text is started only where it can be read. */}
      <Attention card={{ ...card, question, order }} commit={commit} readOnly={reason === 'imported'} />
      <div className="flex gap-2">
        {reason === 'approval' && <LinkButton to={{ view: 'review', ...place }}>Review the changes</LinkButton>}
        <LinkButton to={place}>{TO_READ[reason] ?? 'Open the card'}</LinkButton>
      </div>
    </InboxRow>
  );
}
