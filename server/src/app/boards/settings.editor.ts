import { Injectable } from '@nestjs/common';
import { compact, difference, union } from 'es-toolkit';
import { settingsThatSurvive, type Cast } from '../../protocol/casting.js';
import { parseYaml } from '../../protocol/documents/yaml.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { flawedImage } from '../../protocol/settings/container.js';
import { SUMMARISERS } from '../../protocol/settings/delivery.js';
import { flawedRules } from '../../protocol/settings/permissions.js';
import { patched, settingsSchema, type Settings } from '../../protocol/settings/settings.js';
import { clip, list } from '../../protocol/text.js';
import type { Workflow } from '../../protocol/workflow.js';
import { denyUnguardable } from '../../protocol/workflows/plan-approval.js';
import { AgentsService } from './agents.service.js';
import type { BoardSettings } from './board.js';

const flawsOf = (settings: Settings) => [...flawedRules(settings), ...flawedImage(settings)];

/** Merges an admin's changes into a board's settings, and checks the result as a whole. */
@Injectable()
export class SettingsEditor {
  constructor(private readonly agents: AgentsService) {}

  async apply(present: Cast, change: BoardSettings, workflow?: Workflow): Promise<Settings | Refusal> {
    const file = parseYaml(change.settingsYaml ?? '', change.settingsFileName ?? 'settings');
    if (file instanceof Refusal) return file;
    const changed = (from: Settings) => {
      const withFile = settingsSchema.read({ ...file, value: patched(from, file.value ?? {}) }, flawsOf);
      if (withFile instanceof Refusal) return withFile;
      return settingsSchema.read({ value: patched(withFile, change.settings ?? {}) }, flawsOf);
    };
    const draft = changed(present.settings);
    if (draft instanceof Refusal) return draft;
    const agent = change.agent?.toLowerCase() ?? present.agent;
    const settings = changed(settingsThatSurvive(present, { agent, settings: draft }));
    if (settings instanceof Refusal) return settings;
    return (
      (workflow && denyMisfits(settings, present.settings, workflow)) ?? (await this.denyAgents(settings)) ?? settings
    );
  }

  private async denyAgents({ specialists = {}, fallback }: Settings): Promise<Refusal | undefined> {
    const named = Object.values(specialists).flatMap((one) => [one.agent, one.fallback]);
    const found = await Promise.all(compact([fallback, ...named]).map((id) => this.agents.find(id)));
    return found.find((agent) => agent instanceof Refusal);
  }
}

/** Settings that the workflow cannot honour. */
export const denyMisfits = (settings: Settings, before: Settings, workflow: Workflow) =>
  denyUnguardable(workflow, settings) ?? denyStrangers(settings, before, workflow);

/** What was set for a specialist of an earlier workflow is kept, and bars no other change. */
function denyStrangers({ specialists = {} }: Settings, before: Settings, { lanes }: Workflow) {
  const playing = lanes.flatMap((lane) => lane.specialists.map(({ id }) => id));
  // What is set for one of the two must not bar a change to the other way of delivering.
  const summarisers: string[] = Object.values(SUMMARISERS);
  const known = union(playing, playing.some((id) => summarisers.includes(id)) ? summarisers : []);
  const [stranger] = difference(Object.keys(specialists), [...known, ...Object.keys(before.specialists ?? {})]);
  if (stranger === undefined) return undefined;
  return invalid(`The workflow has no specialist "${clip(stranger, 60)}". Use one of: ${list(known, 30)}.`);
}
