import { Pencil } from 'lucide-react';
import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { inWords, isBlank, isRecord } from '../../ui/outline';
import { adjustPlace } from '../../ui/place';
import { Section } from '../../ui/section';
import type { Card } from './card.operations';
import { Fields } from './fields';

const SECTIONS = graphql(`
  query CustomSections($key: String!) {
    boardWorkflow(key: $key) {
      workflow {
        lanes {
          id
          writes
        }
        sections {
          name
          description
          schema
        }
      }
    }
  }
`);

const keysOf = (value: unknown) => (isRecord(value) ? Object.keys(value) : []);

/** The sections that the board's workflow adds: those that the card holds, and those that are written in its lane. */
export function CustomSections({ card, readOnly }: { card: Card; readOnly: boolean }) {
  const workflow = useQuery(SECTIONS, { key: card.boardId }, card.lane).data?.boardWorkflow.workflow;
  const held = new Map(Object.entries(card.sections as Record<string, unknown>));
  const defined = new Map(workflow?.sections.map((section) => [section.name, section]));
  const open = workflow?.lanes.find(({ id }) => id === card.lane)?.writes.filter((name) => defined.has(name)) ?? [];

  return [...new Set([...held.keys(), ...open])].map((name) => {
    const [value, section] = [held.get(name), defined.get(name)];
    const wanted = keysOf(isRecord(section?.schema) && section.schema.properties);
    const layout = Object.fromEntries([...wanted, ...keysOf(value)].slice(0, 100).map((key) => [key, {}]));
    return (
      <Section key={name} title={inWords(name)} note={workflow && !section && 'No longer in the workflow'}>
        {isBlank(value) ? (
          <p className="text-muted">
            None yet. {section?.description} {wanted.length > 0 && `Its keys: ${wanted.join(', ')}.`}
          </p>
        ) : (
          <Fields value={value} layout={layout} />
        )}
        {!readOnly && open.includes(name) && (
          <Button onClick={() => adjustPlace({ edit: 'yaml' }, 'replace')}>
            <Pencil /> Edit {name}
          </Button>
        )}
      </Section>
    );
  });
}
