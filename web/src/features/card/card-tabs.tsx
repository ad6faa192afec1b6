import { adjustPlace, usePlace } from '../../ui/place';
import { Tabs, type Tab } from '../../ui/tabs';
import { isFinal } from '../delivery/delivery.operations';
import { Revisions } from '../plan/revisions';
import { ChangesSummary } from '../review/changes-summary';
import type { Card, Evidence } from './card.operations';
import { Checkpoints } from './checkpoints';
import { Comments } from './comments';
import { Criteria } from './criteria';
import { CustomSections } from './custom-sections';
import { History } from './history';
import { Proof } from './proof';
import { Screenshots } from './screenshots';
import { Runs } from './runs';
import { Claims, Request } from './sections';

interface Props {
  card: Card;
  evidence: Evidence[];
  revision: string;
  readOnly: boolean;
  isAdmin: boolean;
}

const COMMENTS_SENT = 20;

export function CardTabs({ card, evidence, revision, readOnly, isAdmin }: Props) {
  const { id: cardId, runs, comments } = card;
  const tabs: Tab[] = [
    {
      id: 'proof',
      label: 'Proof',
      content: (
        <>
          <Criteria card={card} evidence={evidence} />
          <Screenshots cardId={cardId} evidence={evidence} />
          <ChangesSummary cardId={cardId} revision={revision} />
          <Proof card={card} evidence={evidence} isAdmin={isAdmin} />
          <Claims card={card} />
        </>
      ),
    },
    {
      id: 'story',
      label: 'Story and plan',
      content: (
        <>
          <Revisions card={card} asOf={revision} readOnly={readOnly} />
          <Request card={card} />
          <CustomSections card={card} readOnly={readOnly} />
        </>
      ),
    },
    {
      id: 'comments',
      label: 'Comments',
      note: comments.length > 0 && `${comments.length}${comments.length < COMMENTS_SENT ? '' : '+'}`,
      content: <Comments card={card} revision={revision} readOnly={readOnly} />,
    },
    {
      id: 'runs',
      label: 'Runs',
      note: runs.length > 0 && runs.length,
      content: (
        <>
          <Runs card={card} readOnly={readOnly} />
          <Checkpoints cardId={cardId} readOnly={readOnly || isFinal(card)} />
        </>
      ),
    },
    { id: 'history', label: 'History', content: <History cardId={cardId} revision={revision} /> },
  ];
  const { tab } = usePlace();
  const isBuilt = evidence.length > 0 || card.gates.some(({ commit }) => commit);
  const asksOfPlan = card.attention?.reason === 'plan_approval';
  const chosen = tabs.find(({ id }) => id === tab)?.id ?? (isBuilt && !asksOfPlan ? 'proof' : 'story');
  return (
    <Tabs
      label="Parts of the card"
      tabs={tabs}
      chosen={chosen}
      onChoose={(id) => adjustPlace({ tab: id }, 'replace')}
    />
  );
}
