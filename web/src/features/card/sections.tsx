import { Markdown } from '../../ui/markdown';
import { isBlank } from '../../ui/outline';
import { Section } from '../../ui/section';
import type { Card } from './card.operations';
import { Fields, PLAN, REPORT, REVIEW, STORY } from './fields';

export function Sections({ card: { description, story, plan, report, review, summary } }: { card: Card }) {
  return (
    <>
      {description.trim() && (
        <Section title="Description">
          <Markdown text={description} />
        </Section>
      )}
      {!isBlank(story) && (
        <Section title="Story">
          <Fields value={story} layout={STORY} />
        </Section>
      )}
      {!isBlank(plan) && (
        <Section title="Plan">
          <Fields value={plan} layout={PLAN} />
        </Section>
      )}
      {!isBlank(report) && (
        <Section title="Report" note="The agent’s claim, not proof">
          <div className="rounded-lg border border-dashed border-edge p-3">
            <Fields value={report} layout={REPORT} />
          </div>
        </Section>
      )}
      {!isBlank(review) && (
        <Section title="Review">
          <Fields value={review} layout={REVIEW} />
        </Section>
      )}
      {summary && (
        <Section title="Summary">
          <Markdown text={summary} />
        </Section>
      )}
    </>
  );
}
