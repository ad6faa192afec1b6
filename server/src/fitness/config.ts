import type { FromSchema } from 'json-schema-to-ts';
import { Schema, TEXT } from '../protocol/documents/schema.js';
import { parseYamlFile } from '../protocol/documents/yaml.js';
import { matcher } from '../protocol/globs.js';
import { Refusal } from '../protocol/refusal.js';
import { normalPath } from './paths.js';

export const CONFIG_PATH = '.sluice/config.yaml';

/** A check runs the change's own code. With this as its token, the CLI inside it does not act as the owner. */
export const CHECK_ENVIRONMENT = { CI: 'true', SLUICE_TOKEN: 'none' };

const LIST = { type: 'array', items: TEXT, maxItems: 200 } as const;

const CONFIG = {
  type: 'object',
  additionalProperties: false,
  properties: {
    setup: { ...TEXT, description: 'The command that installs the dependencies.' },
    setup_inputs: { ...LIST, description: 'Globs of further files whose change calls for a new set-up.' },
    setup_outputs: { ...LIST, description: 'Globs of further paths that the set-up installs into.' },
    setup_timeout_seconds: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86_400,
      description: 'How long the set-up may take. 900 by default.',
    },
    caches: { ...LIST, description: 'Folders of a checkout that are kept between checks.' },
    copy: { ...LIST, description: 'Ignored files, such as .env, to copy in for agents and checks.' },
    concurrency: {
      type: 'integer',
      minimum: 1,
      maximum: 32,
      description: 'How many checks run at once. 1 by default.',
    },
    tests: { ...LIST, description: 'Globs of the test files, in place of the usual ones.' },
    verify_timeout_seconds: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86_400,
      description: 'How long a verify command may take. 300 by default.',
    },
    protected: { ...LIST, description: "Globs of files whose change needs a person's approval." },
    preview: { ...TEXT, description: 'The command that serves the user interface on $PORT.' },
    preview_timeout_seconds: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 3600,
      description: 'How long the preview may take to listen. By default, 120.',
    },
    ui: { ...LIST, description: "Globs of the user interface's files, in place of the usual ones." },
  },
} as const;

type ConfigFile = FromSchema<typeof CONFIG>;
export const configSchema = new Schema<ConfigFile>(CONFIG);

/** The files that decide what a set-up installs. */
const LOCK_FILES = [
  '**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,pnpm-workspace.yaml,yarn.lock,bun.lock,bun.lockb}',
  '**/{.npmrc,.yarnrc.yml,.nvmrc,.node-version,.python-version,.tool-versions}',
  '**/{pyproject.toml,setup.py,setup.cfg,uv.lock,poetry.lock,Pipfile,Pipfile.lock,*requirements*.txt}',
  '**/{go.mod,go.sum,go.work,Cargo.toml,Cargo.lock,Gemfile,Gemfile.lock,composer.json,composer.lock}',
  '{patches/**,requirements/**,**/*.prisma}',
];

/** Where package managers put what they install. */
const DEPENDENCY_FOLDERS = ['**/{node_modules,.venv,venv,vendor,.bundle,.yarn,*.egg-info}/**', '{.pnp.*,.husky/_/**}'];

const TEST_FILES = ['**/{test,tests,__tests__}/**', '**/{*.test.*,*.spec.*,*_test.*,test_*,*.cy.*,*_spec.rb,tests.py}'];
const UI_FILES = ['**/*.{tsx,jsx,vue,svelte,astro,html,css,scss,sass,less}'];

/** How a repository's checks are set up, and which of its files mean what. Globs are picomatch's. */
export type RepositoryConfig = ReturnType<typeof withDefaults>;

const withDefaults = (file: ConfigFile) => ({
  setup: file.setup ?? null,
  setupInputs: [...LOCK_FILES, ...(file.setup_inputs ?? [])],
  setupOutputs: [...DEPENDENCY_FOLDERS, ...(file.setup_outputs ?? [])],
  setupTimeoutSeconds: file.setup_timeout_seconds ?? 900,
  caches: (file.caches ?? []).map(normalPath),
  copy: (file.copy ?? []).map(normalPath),
  concurrency: file.concurrency ?? 1,
  tests: file.tests ?? TEST_FILES,
  verifyTimeoutSeconds: file.verify_timeout_seconds ?? 300,
  protected: file.protected ?? [],
  preview: file.preview ?? null,
  previewTimeoutSeconds: file.preview_timeout_seconds ?? 120,
  ui: file.ui ?? UI_FILES,
});

/** Whether a path that the set-up wrote is neither a dependency nor of no account, and so may be made from the source. */
export function isBuilt({ setupOutputs, setupInputs, caches, copy }: RepositoryConfig): (path: string) => boolean {
  const isOther = matcher([...setupOutputs, ...setupInputs, ...caches, ...copy, '**/__pycache__/**']);
  return (path) => !isOther(path);
}

const isInside = (path: string) => !/^(\/|\.{0,2}(\/|$)|\.git(\/|$))/i.test(normalPath(path));

/** An empty text gives the defaults. */
export function readConfig(yaml: string): RepositoryConfig | Refusal {
  const document = parseYamlFile(yaml, CONFIG_PATH);
  if (document instanceof Refusal) return document;
  const file = configSchema.read({ ...document, value: document.value ?? {} }, (read) =>
    (['copy', 'caches'] as const).flatMap((key) =>
      (read[key] ?? []).flatMap((path, index) =>
        isInside(path) ? [] : [{ path: [key, index], message: 'must be a file or folder inside the repository' }],
      ),
    ),
  );
  return file instanceof Refusal ? file : withDefaults(file);
}
