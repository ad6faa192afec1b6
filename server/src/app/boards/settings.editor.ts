import { Injectable } from '@nestjs/common';
import { compact, union } from 'es-toolkit';
import { settingsThatSurvive, type Cast } from '../../protocol/casting.js';
import { parseYaml } from '../../protocol/documents/yaml.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { SUMMARISERS } from '../../protocol/settings/delivery.js';
import { flawedRules } from '../../protocol/settings/permissions.js';
import { patched, settingsSchema, type Settings } from '../../protocol/settings/settings.js';
import { clip, list } from '../../protocol/text.js';
import type { Workflow } from '../../protocol/workflow.js';
import { AgentsService } from './agents.service.js';
import type { BoardSettings } from './board.js';

/** Merges an admin's changes into a board's settings, and checks the result as a whole. */
@Injectable()
export class SettingsEditor {
  constructor(private readonly agents: AgentsService) {}

  async apply(present: Cast, change: BoardSettings, workflow: Workflow): Promise<Settings | Refusal> {
    const file = parseYaml(change.settingsYaml ?? '', change.settingsFileName ?? 'settings');
    if (file instanceof Refusal) return file;
    const changed = (from: Settings) => {
      const withFile = settingsSchema.read({ ...file, value: patched(from, file.value ?? {}) }, flawedRules);
      if (withFile instanceof Refusal) return withFile;
      return settingsSchema.read({ value: patched(withFile, change.settings ?? {}) }, flawedRules);
    };
    const draft = changed(present.settings);
    if (draft instanceof Refusal) return draft;
    const agent = change.agent?.toLowerCase() ?? present.agent;
    const settings = changed(settingsThatSurvive(present, { agent, settings: draft }));
    return settings instanceof Refusal ? settings : ((await this.denyNames(settings, workflow)) ?? settings);
  }

  private async denyNames({ specialists = {}, fallback }: Settings, { lanes }: Workflow): Promise<Refusal | undefined> {
    const playing = compact(lanes.map(({ specialist }) => specialist?.id));
    // What is set for one of the two must not bar a change to the other way of delivering.
    const summarisers: string[] = Object.values(SUMMARISERS);
    const known = playing.some((id) => summarisers.includes(id)) ? union(playing, summarisers) : playing;
    const stranger = Object.keys(specialists).find((id) => !known.includes(id));
    if (stranger)
      return invalid(`The workflow has no specialist "${clip(stranger, 60)}". Use one of: ${list(known, 30)}.`);

    const named = Object.values(specialists).flatMap((one) => [one.agent, one.fallback]);
    const found = await Promise.all(compact([fallback, ...named]).map((id) => this.agents.find(id)));
    return found.find((agent) => agent instanceof Refusal);
  }
}
