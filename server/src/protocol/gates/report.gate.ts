import { difference } from 'es-toolkit';
import { describeProblems } from '../documents/problem.js';
import { criterionIds, reportSchema } from '../sections.js';
import { list } from '../text.js';
import { failed, met, missing, type Gate } from './gate.js';
import { isPlaceholder } from './placeholder.js';

export const report: Gate = {
  rule: '`report` has a summary, and says for every criterion of the story how it was met.',
  judge({ card: { sections } }) {
    const { report } = sections;
    if (!report) return missing('The card has no report.', 'Write the `report` section.');
    if (!reportSchema.accepts(report)) {
      const problems = describeProblems(reportSchema.problems(report));
      return failed(`${problems.join('; ')}.`, 'Correct this, and write the whole `report` again.');
    }

    const spokenTo = report.criteria.filter(({ how }) => !isPlaceholder(how)).map(({ id }) => id);
    const silentOn = difference(criterionIds(sections), spokenTo);
    if (silentOn.length === 0)
      return met(sections.story ? 'The report speaks to every criterion.' : 'The report says what was done.');
    return failed(`The report says nothing of ${list(silentOn)}.`, 'Add each to `report.criteria` as {id, how}.');
  },
};
