import { pickBy } from 'es-toolkit';

/** What any command needs in order to find its tools and the network. Credentials are not among them. */
const COMMON = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|LANG|LANGUAGE|LC_\w+|XDG_(CACHE|CONFIG|DATA|STATE)_HOME)$/,
  /^(https?_proxy|no_proxy)$/i,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO)$/,
  /^(JAVA_HOME|GOROOT|GOPATH|CARGO_HOME|RUSTUP_HOME|PYENV_ROOT|NVM_DIR|VOLTA_HOME|ASDF_DATA_DIR)$/,
];

/** The part of the server's environment that a command may see. */
export const allowedEnvironment = (alsoNamed: readonly string[] = []): NodeJS.ProcessEnv =>
  pickBy(process.env, (_, name) => alsoNamed.includes(name) || COMMON.some((one) => one.test(name)));
