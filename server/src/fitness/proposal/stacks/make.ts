import { isWithin } from '../../../protocol/path-containment.js';
import { expand, MAKEFILE_NAMES, readMakefile, withPrerequisites } from '../../tampering/makefile.js';
import type { Project, Stack } from './stack.js';

const TARGETS = { test: 'tests', check: 'check', lint: 'lint' };

/** Make often only wraps the other stacks' tools. Such targets are left out, so that no check runs twice. */
export async function make(project: Project, others: Stack[]): Promise<Stack | null> {
  const path = MAKEFILE_NAMES.find((name) => project.has(name));
  if (!path) return null;
  const makefile = readMakefile(await project.text(path));

  const isWrapper = (target: string) => {
    const lines = [...withPrerequisites([target], makefile)].flatMap((one) => makefile.rules.get(one)?.recipe ?? []);
    const kind = (name: string) => (target === 'lint' ? name !== 'tests' : name === 'tests');
    const covering = others.filter(({ checks }) => checks.some(({ name }) => kind(name)));
    return lines.some((line) => covering.some(({ tools }) => tools?.test(expand(line, makefile))));
  };
  const hasTest = makefile.rules.has('test');
  const repeatsTest = (target: string) =>
    target === 'check' &&
    hasTest &&
    (withPrerequisites(['test'], makefile).has('check') || makefile.rules.get('check')?.recipe.length === 0);

  // Unless `test` is phony, Make takes a folder of that name for its result, runs nothing, and passes.
  const isShadowed = (target: string) =>
    !makefile.rules.get('.PHONY')?.needs.includes(target) &&
    project.paths.some((path) => isWithin({ path, folder: target }));

  const checks = Object.entries(TARGETS)
    .filter(([target]) => makefile.rules.has(target) && !isWrapper(target) && !repeatsTest(target))
    // By GNU's convention, `check` is the name for the tests.
    .map(([target, name]) => ({
      name,
      command: `make ${isShadowed(target) ? '-B ' : ''}${target}`,
      hard: target === (hasTest ? 'test' : 'check'),
    }));
  return { name: 'Make', setup: [], checks };
}
