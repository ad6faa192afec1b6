import { useState } from 'react';
import { Button } from '../../ui/button';
import { isRecord, recordsIn } from '../../ui/outline';
import { Section } from '../../ui/section';
import { Sentence } from '../../ui/sentence';
import { Commit } from '../../ui/stamps';
import type { Card, Evidence } from './card.operations';
import { textsIn } from './checks';
import { CriterionRuns } from './criterion-runs';
import { Doubt } from './doubt';
import { textOf } from './fields';

const PORTION = 20;
const LONGEST_TEXT = 2000;

export const listIn = (section: unknown, key: string) => recordsIn(isRecord(section) && section[key]);

/** Each criterion of the story, beside what its commands did on their newest attempt. */
export function Criteria({ card: { story, plan }, evidence }: { card: Card; evidence: Evidence[] }) {
  const [most, setMost] = useState(PORTION);
  const criteria = listIn(story, 'acceptance_criteria');
  if (criteria.length === 0) return null;
  // The merge queue's runs lack the half that fails without the change.
  const attempt = evidence.findLast(({ kind, forLanding }) => kind === 'criteria' && !forLanding);
  const ran = listIn(attempt?.detail, 'criteria');
  const review = evidence.findLast(({ kind }) => kind === 'review');
  const testFiles = textsIn(isRecord(attempt?.detail) && attempt.detail.testFiles);

  // The plan says what the commands are. An attempt speaks only for those that it ran.
  const entriesOf = (id: unknown) =>
    listIn(plan, 'verify')
      .filter(({ criterion }) => criterion === id)
      .map((entry) => ran.find(({ criterion, command }) => criterion === id && command === entry.command) ?? entry);

  const note = attempt && ran.length > 0 && (
    <>
      Run by Sluice on <Commit sha={attempt.commit} />
    </>
  );
  return (
    <Section title="Criteria" note={note}>
      {attempt && <Doubt record={attempt} />}
      {criteria.slice(0, most).map(({ id, text }, index) => {
        const entries = entriesOf(id);
        return (
          <div key={index} role="group" aria-label={textOf(id)} className="flex gap-2 pb-1">
            <span className="max-w-24 min-w-8 shrink-0 text-xs/5 text-muted">{textOf(id).slice(0, 40)}</span>
            <div className="min-w-0 flex-1 space-y-1.5">
              <p>
                <Sentence text={textOf(text).slice(0, LONGEST_TEXT)} />
              </p>
              {entries.map((entry, at) => (
                <CriterionRuns key={at} entry={entry} commit={attempt?.commit} isStale={Boolean(attempt?.stale)} />
              ))}
              {entries.length === 0 && (
                <p className="text-xs text-muted">No command checks it, so only the review can.</p>
              )}
              {review && <Verdict review={review} id={id} />}
            </div>
          </div>
        );
      })}
      {criteria.length > most && <Button onClick={() => setMost(most + PORTION)}>Show more</Button>}
      {testFiles.length > 0 && (
        <p className="line-clamp-3 text-xs text-muted">The card’s test files: {testFiles.slice(0, 50).join(', ')}</p>
      )}
    </Section>
  );
}

function Verdict({ review: { detail, by, stale }, id }: { review: Evidence; id: unknown }) {
  const verdict = listIn(detail, 'criteria').find((one) => one.id === id);
  if (!verdict) return null;
  const note = textOf(verdict.note).slice(0, LONGEST_TEXT);
  return (
    <p className="text-xs text-muted">
      {stale && 'In a stale review, '}
      {by} found it{' '}
      <span className={verdict.met === true || stale ? '' : 'text-bad'}>
        {verdict.met === true ? 'met' : 'not met'}
      </span>
      {note ? `: ${note}` : '.'}
    </p>
  );
}
