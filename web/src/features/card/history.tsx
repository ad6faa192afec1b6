import { Section } from '../../ui/section';
import { Time } from '../../ui/stamps';
import { HISTORY, type Line } from './card.operations';
import { Pages } from './pages';

const line = ({ at, text }: Line) => (
  <p className="flex justify-between gap-4 text-xs text-muted">
    <span className="line-clamp-6">{text}</span> <Time at={at} />
  </p>
);

export function History({ cardId, revision }: { cardId: string; revision: string }) {
  return (
    <Section title="History">
      <Pages query={HISTORY} what="history" cardId={cardId} revision={revision} line={line} />
    </Section>
  );
}
