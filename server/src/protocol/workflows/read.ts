import { within, type Document, type Problem } from '../documents/problem.js';
import { parseYaml } from '../documents/yaml.js';
import { Refusal } from '../refusal.js';
import type { Workflow } from '../workflow.js';
import { specialistsOf, toWorkflow, type Specialists } from './build.js';
import { workflowSchema, type WorkflowFile } from './file.js';
import { checkLanes } from './lanes.check.js';
import { checkNames } from './names.check.js';
import { checkPaths } from './paths.check.js';

export const readWorkflow = (yaml: string, fileName: string, shipped: Specialists) =>
  workflowIn(parseYaml(yaml, fileName), shipped);

export function workflowIn(document: Document | Refusal, shipped: Specialists): Workflow | Refusal {
  const file = workflowSchema.read(document, (read) => problemsOf(read, shipped));
  return file instanceof Refusal ? file : toWorkflow(file, shipped);
}

/** For text that was checked when it was stored. A check that has been added since must not close its board. */
export function restoreWorkflow(yaml: string, shipped: Specialists): Workflow {
  const document = parseYaml(yaml, 'workflow');
  if (document instanceof Refusal) throw new Error(`A stored workflow does not load: ${document.message}`);
  // This only puts the listed spelling in place of another letter case.
  workflowSchema.problems(document.value);
  return toWorkflow(document.value as WorkflowFile, shipped);
}

/** Each step takes the ones before it for granted, so that one slip is not told as many. */
function problemsOf(file: WorkflowFile, shipped: Specialists): Problem[] {
  const workflow = toWorkflow(file, shipped);
  const steps = [
    () => [...checkNames(file, specialistsOf(file, shipped)), ...checkSchemas(workflow)],
    () => checkLanes(file, workflow),
    () => checkPaths(workflow),
  ];
  return steps.reduce<Problem[]>((problems, step) => (problems.length > 0 ? problems : step()), []);
}

const checkSchemas = ({ sections }: Workflow) =>
  [...sections.values()].flatMap((section) => within(['sections', section.name, 'schema'], section.flaws()));
