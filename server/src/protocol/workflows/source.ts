import { isSeq, parseDocument } from 'yaml';
import { refuseDocument, type Document } from '../documents/problem.js';
import { normalizeText, parseYamlFile } from '../documents/yaml.js';
import { gatesBetween } from '../gates/gates.js';
import { convertKandev } from '../kandev/convert.js';
import { isKandev } from '../kandev/format.js';
import { describeLosses } from '../kandev/losses.js';
import { Refusal } from '../refusal.js';
import { SUMMARISERS } from '../settings/delivery.js';
import { specialistSchema, type Specialist } from '../specialist.js';
import type { Lane, Workflow } from '../workflow.js';
import { withSpelling, type Specialists } from './build.js';
import { checkTools } from './names.check.js';
import { workflowIn } from './read.js';

export const WORKFLOW_PATH = '.sluice/workflow.yaml';
export const isSpecialistPath = (path: string) => /^\.sluice\/specialists\/[^/]+\.ya?ml$/i.test(path);

export interface TextFile {
  name: string;
  text: string;
  /** Which workflow, if the file is Kandev's and holds several. */
  pick?: string | null;
}

export interface LoadedWorkflow {
  workflow: Workflow;
  /** One text that says all of it. This is what a board stores, and exports. */
  yaml: string;
  /** What its reader should know, though nothing is wrong. */
  notes: string[];
}

/** A workflow's file, with the specialists' files that lie beside it. Its own specialists win over those. */
export function loadWorkflow(file: TextFile, shipped: Specialists, beside: TextFile[] = []): LoadedWorkflow | Refusal {
  const others = readSpecialists(beside);
  if (others instanceof Refusal) return others;
  const document = parseYamlFile(file.text, file.name);
  if (!(document instanceof Refusal) && isKandev(document)) return loadKandev(document, file, shipped, beside);
  const workflow = workflowIn(document, new Map([...shipped, ...others]));
  if (workflow instanceof Refusal) return workflow;

  const playing = [
    ...workflow.lanes.flatMap((lane) => lane.specialists),
    workflow.specialists.get(SUMMARISERS.pull_request),
  ];
  const used = [...others.values()].filter((one) => playing.includes(one));
  const isUsed = (name: string) =>
    workflow.lanes.some((lane) => lane.customGates.has(name) || lane.writes.includes(name));
  return {
    workflow,
    yaml: withSpecialists(normalizeText(file.text), used),
    notes: [
      ...[...workflow.sections.keys()]
        .filter((name) => !isUsed(name))
        .map((name) => `No lane writes the section ${name}.`),
      ...[...others.values()].filter((one) => !used.includes(one)).map(({ id }) => `No lane uses the file of ${id}.`),
      ...(mayLandUnapproved(workflow) ? [UNGUARDED] : []),
    ],
  };
}

function loadKandev(document: Document, { name, pick }: TextFile, shipped: Specialists, beside: TextFile[]) {
  const converted = convertKandev(document, pick);
  if (converted instanceof Refusal) return converted;
  const loaded = loadWorkflow({ name: `${name}, converted`, text: converted.yaml }, shipped, beside);
  return loaded instanceof Refusal
    ? loaded
    : { ...loaded, notes: [...describeLosses(converted.losses), ...loaded.notes] };
}

const UNGUARDED =
  'The last lane can be entered with no approval gate, so a card can change its checks, or .sluice, with no person asked.';

export function mayLandUnapproved(workflow: Workflow): boolean {
  const { path, last } = workflow;
  const isUnguarded = (lane: Lane) =>
    workflow.buildLaneUpTo(lane) &&
    workflow.onward(lane).includes(last) &&
    !gatesBetween(lane, last).includes('approval');
  return path.some(isUnguarded);
}

function readSpecialists(files: TextFile[]): Specialists | Refusal {
  const specialists = new Map<string, Specialist>();
  for (const { name, text } of files) {
    const document = parseYamlFile(text, name);
    if (document instanceof Refusal) return document;
    const specialist = specialistSchema.read(document, checkTools);
    if (specialist instanceof Refusal) return specialist;
    if (specialists.has(specialist.id)) {
      return refuseDocument(document, [
        { path: ['id'], message: 'is already the id of another specialist. Rename one' },
      ]);
    }
    specialists.set(specialist.id, withSpelling(specialist));
  }
  return specialists;
}

function withSpecialists(yaml: string, specialists: Specialist[]): string {
  if (specialists.length === 0) return yaml;
  const document = parseDocument(yaml, { uniqueKeys: false });
  const own = document.get('specialists');
  if (isSeq(own)) own.items.push(...specialists.map((one) => document.createNode(one)));
  else document.set('specialists', document.createNode(specialists));
  return document.toString({ lineWidth: 0 });
}
