import { matcher } from '../../protocol/globs.js';

const anywhere = (...names: string[]) => names.map((name) => `**/${name}`);

const NODE_TOOLS = [
  'jest,vitest,vite,ava,mocha,karma,jasmine,playwright,cypress,wdio,web-test-runner,stryker,c8,nyc,tap',
  'eslint,oxlint,xo,prettier,stylelint,markdownlint,babel,swc,knip,dependency-cruiser,size-limit,jscpd',
].join();

/** Files that are wholly about judging, by what to call them. The globs are in lower case. */
const SETTINGS = {
  'a fitness file': ['fitness/**', 'docs/fitness/**'],
  'a setting of Sluice': ['.sluice/**'],
  'a CI file': [
    '.github/{workflows,actions}/**',
    '{.ci,.circleci,.buildkite,.woodpecker,.semaphore,.teamcity,.tekton,.azure-pipelines,.husky,.githooks}/**',
    '{.gitea,.forgejo}/{workflows,actions}/**',
    '.gitlab/**/*.{yml,yaml}',
    ...anywhere(
      '{*.gitlab-ci,.travis,.drone,.woodpecker,.cirrus,appveyor,.appveyor,cloudbuild,buildspec}.{yml,yaml}',
      '{azure-pipelines*,bitbucket-pipelines,.pre-commit-config,lefthook,codecov,.codecov}.{yml,yaml}',
      '{jenkinsfile*,codeowners,sonar-project.properties}',
    ),
  ],
  'a setting of the checks': [
    '__mocks__/**',
    ...anywhere(
      `{,.}{${NODE_TOOLS}}{,.*,-*}.{config,conf,setup,workspace}.*`,
      `{,.}{${NODE_TOOLS}}.{config,conf,setup,workspace}.*`,
      `.{${NODE_TOOLS}}{rc,rc.*,ignore,.json,.jsonc,.js,.cjs,.yaml,.yml}`,
      '{tsconfig*,jsconfig*,biome,deno,turbo,nx,lerna,knip,jasmine,jest*,pyrightconfig}.{json,jsonc}',
      '{setuptests.*,mocha.opts,.editorconfig}',
      '{conftest,noxfile,sitecustomize,usercustomize}.py',
      '{,.}{pytest,tox,mypy,ruff,ty,pylintrc,isort,bandit}.{ini,toml,cfg}',
      '{.coveragerc,.flake8,.pylintrc,pylintrc,.bandit,*.pth}',
      '{.golangci.*,staticcheck.conf,revive.toml,.testcoverage.*,go.work}',
      '{,.}{clippy,rustfmt,deny,nextest,tarpaulin}.toml',
      '{.shellcheckrc,.clang-tidy,.clang-format,.yamllint*,.rspec,.rubocop.yml,phpunit.xml*}',
    ),
  ],
  'a setting of the tools that run the checks': [
    'patches/*.patch',
    ...anywhere(
      '{.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.*,.pnp.*,pnpm-workspace.yaml,bunfig.toml,pip.conf,uv.toml,poetry.toml}',
      '{.nvmrc,.node-version,.python-version,.tool-versions,mise.toml,.mise.toml,rust-toolchain,rust-toolchain.toml}',
      '{.gitattributes,.gitmodules,.env.test,*.mk,justfile,.justfile,taskfile.yml,taskfile.yaml}',
      '{.cargo/config*,.yarn/{releases,plugins,patches}/**}',
    ),
  ],
};

const MATCHERS = Object.entries(SETTINGS).map(([kind, globs]) => ({ kind, matches: matcher(globs) }));

/** What kind of setting a file is, if it is one. */
export const settingKind = (path: string) => MATCHERS.find(({ matches }) => matches(path.toLowerCase()))?.kind;

/** The folder of installed packages that a path lies in. A committed one can stand in for the test runner. */
export const installedFolder = (path: string) =>
  /^(?:.*?\/)??(?:node_modules|\.venv|site-packages|__pycache__)(?=\/|$)/i.exec(path)?.[0];

/** Scripts and Make targets that count as checks by their name alone, since CI or a task runner may call them. */
export const CHECK_NAME =
  /^(pre|post)?(test|spec|e2e|lint|check(?!out)|type(?!doc|gen|orm)|tsc|format|fmt|vet|cover|verify|validate|ci\b)/i;
