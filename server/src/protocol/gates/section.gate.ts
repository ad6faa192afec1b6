import { describeProblems } from '../documents/problem.js';
import { customSectionsOf } from '../sections.js';
import type { CustomSection } from '../workflows/custom-section.js';
import { failed, met, missing, type Gate } from './gate.js';

/** The gate of a section that a workflow defines. */
export function sectionGate(section: CustomSection): Gate {
  const { name } = section;
  return {
    rule: `\`${name}\` is written, and passes its JSON Schema.`,
    judge({ card, from }) {
      const remedy = (here: string) =>
        from.writes.includes(name) ? here : `Send the card back to the lane where \`${name}\` is written.`;
      const value = customSectionsOf(card.sections)[name];
      if (value === undefined) return missing(`The card has no ${name}.`, remedy(`Write the \`${name}\` section.`));
      const problems = describeProblems(section.problems(value));
      if (problems.length === 0) return met(`The ${name} passes its schema.`);
      return failed(`${problems.join('; ')}.`, remedy(`Correct this, and write the whole \`${name}\` again.`));
    },
  };
}
