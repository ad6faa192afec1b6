import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { parse } from 'yaml';
import { ROOT, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const FOLDER = 'server/test/system/agents';
const AGENTS_FOLDER = join(ROOT, FOLDER);

/** The agents need Node 24. Their server runs on it too. */
const NODE = process.env.SLUICE_TEST_NODE24 ?? process.execPath;

export interface Call {
  name: string;
  input: object;
}

/** How to point an agent at the scripted model as a user would, and what its model calls its tools. */
export interface RealAgent {
  id: string;
  /** The variable that holds its key. */
  key: string;
  env: (model: string) => Record<string, string>;
  /** Its user's own settings, by their path in HOME. */
  files: (model: string) => Record<string, string>;
  /** A model other than its default: as a board names it, and as the provider is then asked for it. */
  model: { chosen: string; asked: RegExp };
  shell: (command: string) => Call;
  write: (path: string, text: string) => Call;
  sluiceTool: (name: string) => string;
}

const QUIET = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };
const settingsWith = (selectedType: string) => JSON.stringify({ ...QUIET, security: { auth: { selectedType } } });

const claude: RealAgent = {
  id: 'claude',
  key: 'ANTHROPIC_API_KEY',
  env: (model) => ({
    ANTHROPIC_BASE_URL: model,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  }),
  files: () => ({ '.claude.json': '{}' }),
  model: { chosen: 'sonnet', asked: /sonnet/ },
  shell: (command) => ({ name: 'Bash', input: { command } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
  sluiceTool: (name) => `mcp__sluice__${name}`,
};

/** Its newer models have one tool of its own, which runs JavaScript. */
const codexScript = (tool: string, argument: unknown) => ({
  name: 'exec',
  input: { script: `text(await tools.${tool}(${JSON.stringify(argument)}))` },
});

const codex: RealAgent = {
  id: 'codex',
  key: 'OPENAI_API_KEY',
  env: () => ({}),
  files: (model) => ({
    '.codex/config.toml': `
      model_provider = "scripted"
      check_for_update_on_startup = false
      web_search = "disabled"
      analytics.enabled = false
      feedback.enabled = false
      features = { plugins = false, apps = false }
      model_providers.scripted = { name = "scripted", base_url = "${model}/v1", env_key = "OPENAI_API_KEY", stream_max_retries = 0 }`,
  }),
  model: { chosen: 'gpt-6.2-sol', asked: /^gpt-6\.2-sol$/ },
  shell: (cmd) => codexScript('exec_command', { cmd }),
  write: (path, text) =>
    codexScript('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n${text.replace(/^(?=.)/gm, '+')}*** End Patch`),
  sluiceTool: (name) => `mcp__sluice.${name}`,
};

const gemini: RealAgent = {
  id: 'gemini',
  key: 'GEMINI_API_KEY',
  env: (model) => ({ GOOGLE_GEMINI_BASE_URL: model }),
  files: () => ({ '.gemini/settings.json': settingsWith('gemini-api-key') }),
  model: { chosen: 'gemini-2.5-pro', asked: /^gemini-2\.5-pro$/ },
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  sluiceTool: (name) => `mcp_sluice_${name}`,
};

const OPENCODE_MODEL = { tool_call: true, limit: { context: 200_000, output: 8000 }, cost: { input: 3, output: 15 } };

const opencode: RealAgent = {
  id: 'opencode',
  key: 'OPENAI_API_KEY',
  env: () => ({ OPENCODE_PURE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' }),
  files: (model) => ({
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'scripted/usual',
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${model}/v1`, apiKey: '{env:OPENAI_API_KEY}' },
          models: { usual: OPENCODE_MODEL, other: OPENCODE_MODEL },
        },
      },
    }),
  }),
  model: { chosen: 'scripted/other', asked: /^other$/ },
  shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  sluiceTool: (name) => `sluice_${name}`,
};

const qwen: RealAgent = {
  id: 'qwen',
  key: 'OPENAI_API_KEY',
  env: (model) => ({ OPENAI_BASE_URL: `${model}/v1`, OPENAI_MODEL: 'usual' }),
  files: () => ({ '.qwen/settings.json': settingsWith('openai') }),
  model: { chosen: 'other', asked: /^other$/ },
  shell: (command) => ({ name: 'run_shell_command', input: { command, is_background: false } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  sluiceTool: (name) => `mcp__sluice__${name}`,
};

export const REAL_AGENTS = { claude, codex, gemini, opencode, qwen };

/** A PATH with the agents at the versions that Sluice pins, and none that this machine's user has installed. */
function pathWithAgents(): string {
  const install = `With Node 24 first on PATH, run: npm ci --prefix ${FOLDER}`;
  const release = Number.parseInt(execFileSync(NODE, ['-p', 'process.versions.node'], { encoding: 'utf8' }));
  if (release < 24) throw new Error(`This is Node ${release}. Set SLUICE_TEST_NODE24 to the path of a Node 24.`);
  for (const id of Object.keys(REAL_AGENTS)) {
    const pinned: string = parse(readFileSync(join(ROOT, `specialists/agents/${id}.yaml`), 'utf8')).package;
    const [name, version] = pinned.split(/(?<=.)@/);
    const manifest = join(AGENTS_FOLDER, 'node_modules', name, 'package.json');
    if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).version !== version) {
      throw new Error(`${pinned} is not installed. ${install}`);
    }
  }
  return [join(AGENTS_FOLDER, 'node_modules/.bin'), dirname(NODE), '/usr/bin', '/bin'].join(delimiter);
}

/** A server, not yet started, whose user has set every agent up for the model at this URL, which is also the proxy. */
export function sluiceWithAgents(model: string, { hasKeys }: { hasKeys: boolean }): Sluice {
  const agents = Object.values(REAL_AGENTS);
  const sluice = new Sluice({
    PATH: pathWithAgents(),
    SHELL: '/bin/bash',
    ...{ HTTP_PROXY: model, HTTPS_PROXY: model, NO_PROXY: '127.0.0.1,localhost' },
    ...Object.assign({}, ...agents.map(({ env, key }) => ({ ...env(model), ...(hasKeys && { [key]: 'dummy' }) }))),
  });
  sluice.node = NODE;
  for (const { files } of agents) writeFiles(sluice.env.HOME, files(model));
  return sluice;
}
