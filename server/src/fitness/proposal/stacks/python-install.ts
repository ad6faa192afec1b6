import { tableAt, type Project, type Table } from './stack.js';

// These patterns admit nothing that a shell would take for more than text.
const REQUIREMENTS =
  /^(tests?\/)?((dev|tests?)[-_])?requirements([-_.](dev|tests?|testing|lint))?\.txt$|^requirements\/(base|common|dev|tests?|testing|lint)\.txt$/;
const FOR_CHECKS = /^(dev|develop|tests?|testing|lint|linting|typing|types)$/;

const PIP = '.venv/bin/python -m pip install';

export const requirementFiles = ({ paths }: Project) => paths.filter((path) => REQUIREMENTS.test(path));

export const isPackage = (project: Project, pyproject: Table) =>
  project.has('setup.py') ||
  'project' in pyproject ||
  ('build-system' in pyproject && tableAt(pyproject, 'tool', 'poetry')['package-mode'] !== false);

const forChecks = (table: Table) => Object.keys(table).filter((name) => FOR_CHECKS.test(name));
const line = (...words: (string | string[])[]) => words.flat().join(' ');
const each = (option: string, values: string[]) => values.map((value) => `${option} ${value}`);

/** Commands that fill `.venv` with the dependencies and these tools. The project itself is only ever linked. */
export async function installCommands(project: Project, pyproject: Table, tools: string[]): Promise<string[]> {
  const extras = forChecks(tableAt(pyproject, 'project', 'optional-dependencies'));
  const groups = forChecks(tableAt(pyproject, 'dependency-groups'));
  const besides = async (lockFile: string, install: string) => {
    const lock = await project.text(lockFile);
    const missing = tools.filter((tool) => !lock.includes(`\nname = "${tool}"`));
    return missing.length > 0 ? [line(install, missing)] : [];
  };

  if (project.has('uv.lock')) {
    const sync = line('uv sync --locked', each('--extra', extras), each('--group', groups));
    return [sync, ...(await besides('uv.lock', 'uv pip install'))];
  }
  if (project.has('poetry.lock')) {
    const poetryGroups = forChecks(tableAt(pyproject, 'tool', 'poetry', 'group'));
    const install = 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction';
    return [
      line(install, each('--extras', extras), each('--with', poetryGroups)),
      ...(await besides('poetry.lock', PIP)),
    ];
  }

  const files = requirementFiles(project);
  const editable = extras.length > 0 ? `-e '.[${extras.join()}]'` : '-e .';
  const installs = [
    groups.length > 0 ? ["'pip>=25.1'"] : [],
    [...each('-r', files), ...each('--group', groups), ...tools],
    // Last, so that it replaces any copy that a requirements file asked for.
    isPackage(project, pyproject) ? [editable] : [],
  ].flatMap((wanted) => (wanted.length > 0 ? line(PIP, wanted) : []));
  return installs.length > 0 ? ['python3 -m venv .venv', ...installs] : [];
}
