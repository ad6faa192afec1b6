import { meaningfulLines } from './same-text.js';

interface Rule {
  needs: string[];
  recipe: string[];
}

export interface Makefile {
  /** In the order of the file. */
  rules: Map<string, Rule>;
  /** Every assignment to each variable, with its operator. */
  variables: Map<string, string[]>;
  /** Includes, conditions, exports and whatever else may bear on any target. */
  directives: string[];
  /** How many more characters may be copied. Variables, and rules with many targets, can square a file's size. */
  room: number;
}

/** In the order in which Make looks for them. */
export const MAKEFILE_NAMES = ['GNUmakefile', 'makefile', 'Makefile'];

const VARIABLE = /\$[({]([\w.-]+)/g;

export function readMakefile(text: string): Makefile {
  const makefile: Makefile = { rules: new Map(), variables: new Map(), directives: [], room: 4_000_000 };
  let current: Rule[] = [];

  for (const raw of meaningfulLines(text.replaceAll('\\\n', ' '))) {
    const line = raw.replace(/\s+/g, ' ').trim();
    if (raw.startsWith('\t') && current.length > 0) {
      if (takeRoom(makefile, current.length * raw.length)) for (const rule of current) rule.recipe.push(line);
      else makefile.directives.push(line);
      continue;
    }
    const [bare = ''] = line.split(/ ?(?<!\\)#/, 1);
    const [, name, operator, value] = /^([\w.-]+) ?([:?+!]{0,2}=) ?(.*)/.exec(bare) ?? [];
    const [, targets, needs = '', recipe] = /^([^:=]+)::?(?!=)([^;]*)(?:;(.*))?/.exec(bare) ?? [];
    if (name) {
      entry(makefile.variables, name, []).push(`${operator}${value}`);
    } else if (targets && takeRoom(makefile, wordsIn(targets).length * (needs.length + (recipe?.length ?? 0)))) {
      current = wordsIn(targets).map((target) => entry(makefile.rules, target, { needs: [], recipe: [] }));
      for (const rule of current) {
        for (const need of wordsIn(needs)) rule.needs.push(need);
        if (recipe) rule.recipe.push(recipe.trim());
      }
    } else {
      makefile.directives.push(bare);
    }
  }
  return makefile;
}

function takeRoom(makefile: Makefile, characters: number): boolean {
  if (characters > makefile.room) return false;
  makefile.room -= characters;
  return true;
}

const wordsIn = (text: string) => text.match(/\S+/g) ?? [];

function entry<Value>(map: Map<string, Value>, key: string, empty: Value): Value {
  if (!map.has(key)) map.set(key, empty);
  return map.get(key) ?? empty;
}

export const variablesIn = (text: string) => [...text.matchAll(VARIABLE)].map(([, name = '']) => name);

/** Puts in each variable's last value, one level deep. */
export const expand = (text: string, makefile: Makefile) =>
  text.replace(/\$[({]([\w.-]+)[)}]/g, (whole, name: string) => {
    if (name === 'MAKE') return 'make';
    const assignment = makefile.variables.get(name)?.at(-1);
    return assignment && takeRoom(makefile, assignment.length) ? assignment.replace(/^\W*?=/, '') : whole;
  });

/** These targets, and all that they need. */
export function withPrerequisites(targets: Iterable<string>, makefile: Makefile): Set<string> {
  const reached = new Set(targets);
  for (const target of reached) {
    const needs = makefile.rules.get(target)?.needs.join(' ') ?? '';
    for (const need of wordsIn(expand(needs, makefile))) reached.add(need);
  }
  return reached;
}
