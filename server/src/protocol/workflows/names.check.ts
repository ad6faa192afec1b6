import { EDITED_FIELDS } from '../card-input.js';
import { within, type Path, type Problem } from '../documents/problem.js';
import { SLUG } from '../documents/schema.js';
import { GATE_NAMES } from '../gates/gate.js';
import { SECTION_NAMES } from '../sections.js';
import type { Specialist } from '../specialist.js';
import { specialistIdsOf, type Specialists } from './build.js';
import { spelled, type WorkflowFile } from './file.js';

/** A custom section is a gate, a key of a card's file, and an argument of `update_card`. */
const TAKEN: readonly string[] = [
  ...[...GATE_NAMES, 'transition', ...Object.keys(EDITED_FIELDS)],
  ...['comments', 'custom', 'mentioned', 'sections', 'id', 'lane', 'status', 'repository', 'constructor'],
];

/** Every name is defined, once. */
export function checkNames(file: WorkflowFile, specialists: Specialists): Problem[] {
  const { lanes, specialists: own = [] } = file;
  const custom = Object.keys(file.sections ?? {});
  const [gates, sections] = [
    [...GATE_NAMES, ...custom],
    [...SECTION_NAMES, ...custom],
  ];
  const laneIds = lanes.map(({ id }) => id);
  const laneNames = lanes.map(({ id, name = id }) => spelled(name));

  return [
    ...custom.flatMap(checkSectionName),
    ...repeats(laneIds, (index) => ['lanes', index, 'id'], 'is already the id of another lane. Rename one'),
    ...repeats(
      laneNames,
      (index) => ['lanes', index, 'name'],
      'is already the name of another lane. Rename one',
    ).filter(({ path }) => lanes[Number(path[1])]?.name !== undefined),
    ...repeats(
      own.map(({ id }) => id),
      (index) => ['specialists', index, 'id'],
      'is already the id of another specialist. Rename one',
    ),
    ...own.flatMap((specialist, index) => within(['specialists', index], checkWriter(specialist, sections))),
    ...lanes.flatMap((lane, index) => {
      const each = (key: 'entry' | 'exit' | 'moves', known: string[], more?: string) =>
        (lane[key] ?? []).flatMap((name, at) => unknown(name, known, ['lanes', index, key, at], more));
      const path = ['lanes', index, 'specialist'];
      return [
        ...each('entry', gates, DEFINE_SECTION),
        ...each('exit', gates, DEFINE_SECTION),
        ...each(
          'moves',
          laneIds.filter((id) => id !== lane.id),
        ),
        ...specialistIdsOf(lane).flatMap((id) => {
          const { writes } = specialists.get(id) ?? {};
          const lacksSection = writes && !sections.includes(spelled(writes)) && !own.some((one) => one.id === id);
          if (lacksSection) return [{ path, message: `writes ${writes}. Define that under sections` }];
          return unknown(id, [...specialists.keys()], path, '. Or define it under specialists');
        }),
      ];
    }),
  ];
}

const DEFINE_SECTION = '. Or define it under sections';

const unknown = (name: string, known: string[], path: Path, more = ''): Problem[] =>
  known.includes(spelled(name)) ? [] : [{ path, message: `must be one of: ${known.join(', ')}${more}` }];

const repeats = (names: string[], pathOf: (index: number) => Path, message: string): Problem[] =>
  names.flatMap((name, index) => (names.indexOf(name) < index ? [{ path: pathOf(index), message }] : []));

function checkSectionName(name: string): Problem[] {
  const path = ['sections', name];
  if (TAKEN.includes(name)) return [{ path, message: 'is the name of a built-in gate, section or field. Rename it' }];
  if (new RegExp(SLUG.pattern).test(name)) return [];
  return [{ path, message: 'must be named with a small letter and then up to 39 small letters, digits, _ or -' }];
}

const checkWriter = (specialist: Specialist, sections: string[]): Problem[] => [
  ...(specialist.writes ? unknown(specialist.writes, sections, ['writes'], DEFINE_SECTION) : []),
  ...checkTools(specialist),
];

export const checkTools = ({ writes, tools }: Specialist): Problem[] =>
  writes && !tools.includes('update_card')
    ? [{ path: ['tools'], message: `must hold update_card, to write ${writes} with` }]
    : [];
