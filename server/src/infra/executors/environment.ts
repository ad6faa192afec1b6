import { omitBy, pickBy } from 'es-toolkit';

/** These name programs, locales and certificates of this machine. */
const LOCAL = [
  /^(PATH|SHELL|TMPDIR|LANG|LANGUAGE|LC_\w+)$/,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO)$/,
  /^(JAVA_HOME|GOROOT|GOPATH|CARGO_HOME|RUSTUP_HOME|PYENV_ROOT|NVM_DIR|VOLTA_HOME|ASDF_DATA_DIR)$/,
];

/** What any command needs in order to find its tools and the network. Credentials are not among them. */
const COMMON = [
  ...LOCAL,
  /^(HOME|USER|LOGNAME|TERM|TZ|XDG_(CACHE|CONFIG|DATA|STATE)_HOME)$/,
  /^(https?_proxy|no_proxy)$/i,
];

/** Where package managers find their mirrors. An address can hold a password, and is then left out. */
const MIRRORS =
  /^(NPM_CONFIG_REGISTRY|COREPACK_NPM_REGISTRY|PIP_((EXTRA_)?INDEX_URL|FIND_LINKS|CERT)|UV_(DEFAULT_INDEX|INDEX_URL)|GOPROXY)$/i;

/** These let their holder write past every gate, or pose as Sluice, and no agent has a use for them. */
const NEVER = /^SLUICE_(DATABASE_URL|REDIS_URL|SECRET_KEY|OIDC_CLIENT_SECRET)$/;

const isCommon = (name: string, value = '') =>
  COMMON.some((one) => one.test(name)) || (MIRRORS.test(name) && !value.includes('@'));

/** The part of the server's environment that a command may see. */
export const allowedEnvironment = (alsoNamed: readonly string[] = []): NodeJS.ProcessEnv =>
  pickBy(process.env, (value, name) => (alsoNamed.includes(name) && !NEVER.test(name)) || isCommon(name, value));

/** For a container, where the image's own values hold instead. */
export const withoutLocal = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  omitBy(env, (value, name) => value === process.env[name] && LOCAL.some((one) => one.test(name)));
