import { join } from 'node:path';
import { mapValues } from 'es-toolkit';

/** pip, uv, Poetry, Corepack, Deno, Playwright and others follow the first on Linux. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_GLOBAL_FOLDER: 'yarn',
  PNPM_HOME: 'pnpm',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  CONDA_PKGS_DIRS: 'conda',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
};

/** Points package managers away from the user's own caches, whose content the user's shell would later run. */
export const cacheVariables = (folder: string) => mapValues(CACHES, (name) => join(folder, name));
