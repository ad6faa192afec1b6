import * as acp from '@agentclientprotocol/sdk';
import { field, textField } from '../../protocol/documents/field.js';
import { list, messageOf } from '../../protocol/text.js';
import { AgentFailure } from './agent-failure.js';

type Setting = 'mode' | 'model';

/** One way in which an agent lets a setting be chosen. */
interface Menu {
  current: string | undefined;
  choices: { id: string; name: string }[];
  /** Resolves to what is then in force, if the agent says. */
  set: (id: string) => Promise<unknown>;
}

/** The modes and models that a session offers. Agents offer them in three ways. */
export class SessionChoices {
  constructor(
    private readonly agent: acp.ClientConnection['agent'],
    private readonly sessionId: string,
    private readonly offered: acp.LoadSessionResponse,
  ) {}

  offers(setting: Setting, wanted: string): boolean {
    return this.find(setting, wanted) !== undefined;
  }

  /** It gets exactly this, or throws. */
  async choose(setting: Setting, wanted: string): Promise<void> {
    const refuse = (why: string) => {
      const ids = this.menus(setting)[0]?.choices.map(({ id }) => id) ?? [];
      const offer = ids.length > 0 ? `Use one of: ${list(ids, 30)}.` : `It offers no choice of ${setting} over ACP.`;
      return new AgentFailure('misconfigured', `The agent ${why}. ${offer}`);
    };
    const found = this.find(setting, wanted);
    if (!found) throw refuse(`has no ${setting} "${wanted}"`);
    if (found.id === found.menu.current) return;

    const inForce = await found.menu.set(found.id).catch((error: unknown) => {
      if (!(error instanceof acp.RequestError) || error.code === acp.RequestError.authRequired().code) throw error;
      throw refuse(`refused the ${setting} "${wanted}" (${messageOf(error)})`);
    });
    if (typeof inForce === 'string' && inForce !== found.id) {
      throw refuse(`took the ${setting} "${inForce}" when asked for "${wanted}"`);
    }
  }

  private find(setting: Setting, wanted: string) {
    const all = this.menus(setting).flatMap((menu) => menu.choices.map((choice) => ({ ...choice, menu })));
    const named = all.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    const isAmbiguous = named.some(({ id, menu }) => menu === named[0]?.menu && id !== named[0].id);
    return all.find(({ id }) => id === wanted) ?? (isAmbiguous ? undefined : named[0]);
  }

  private menus(setting: Setting): Menu[] {
    const menus = setting === 'mode' ? [this.modes(), this.option('mode')] : [this.option('model'), this.models()];
    return menus.filter((menu) => menu !== undefined);
  }

  private modes(): Menu | undefined {
    const { agent, sessionId } = this;
    const { modes } = this.offered;
    if (!modes) return undefined;
    const set = (modeId: string) => agent.request(acp.methods.agent.session.setMode, { sessionId, modeId });
    return { current: modes.currentModeId, choices: modes.availableModes, set };
  }

  private option(setting: Setting): Menu | undefined {
    const option = this.offered.configOptions?.find(({ category, id }) => (category ?? id) === setting);
    if (option?.type !== 'select') return undefined;
    const choices = option.options.flatMap((one) => ('group' in one ? one.options : [one]));
    const set = async (value: string) => {
      const request = { sessionId: this.sessionId, configId: option.id, value };
      const answer: Partial<acp.SetSessionConfigOptionResponse> = await this.agent.request(
        acp.methods.agent.session.setConfigOption,
        request,
      );
      return answer.configOptions?.find(({ id }) => id === option.id)?.currentValue;
    };
    return { current: option.currentValue, choices: choices.map(({ value, name }) => ({ id: value, name })), set };
  }

  /** What ACP had before config options. */
  private models(): Menu | undefined {
    const models = field(this.offered, 'models', 'availableModels');
    if (!Array.isArray(models)) return undefined;
    return {
      current: textField(this.offered, 'models', 'currentModelId'),
      choices: models.map((one) => ({ id: textField(one, 'modelId') ?? '', name: textField(one, 'name') ?? '' })),
      set: (modelId) => this.agent.request('session/set_model', { sessionId: this.sessionId, modelId }),
    };
  }
}
