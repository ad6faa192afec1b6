import { Markdown } from '../../ui/markdown';
import { isBlank } from '../../ui/outline';
import { Section } from '../../ui/section';
import type { Card } from './card.operations';
import { Fields, PLAN, REPORT, STORY } from './fields';

/** What was asked for, and how it is to be built. */
export function Request({ card: { description, story, plan } }: { card: Card }) {
  return (
    <>
      {description.trim() && (
        <Section title="Description">
          <Markdown text={description} />
        </Section>
      )}
      <Section title="Story">
        {isBlank(story) ? (
          <p className="text-muted">
            None yet. A specialist writes it from the description, or a person edits the card.
          </p>
        ) : (
          <Fields value={story} layout={STORY} />
        )}
      </Section>
      {!isBlank(plan) && (
        <Section title="Plan">
          <Fields value={plan} layout={PLAN} />
        </Section>
      )}
    </>
  );
}

/** Dashed and sunken, so that nothing in it can be taken for something that Sluice checked. */
export function Claims({ card: { report, summary } }: { card: Card }) {
  if (isBlank(report) && !summary) return null;
  return (
    <Section title="Claims" note="The agents’ own words. They prove nothing.">
      <div className="space-y-3 rounded-lg border border-dashed border-edge bg-sunken p-3">
        {summary && <Markdown text={summary} />}
        {!isBlank(report) && <Fields value={report} layout={REPORT} />}
      </div>
    </Section>
  );
}
