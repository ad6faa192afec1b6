const under = (folder: string, names: string) => names.split(' ').map((name) => `${folder}/${name}`);

/** The operating system. `/run`, `/var` and `/mnt` are not among these: sockets and other people's data live there. */
export const SYSTEM =
  process.platform === 'darwin'
    ? [
        ...under('', 'usr bin sbin etc opt nix Library Applications var/db var/select var/run/resolv.conf'),
        ...under('/System', 'Library Cryptexes Volumes/Preboot'),
      ]
    : under('', 'usr bin sbin lib lib32 lib64 etc opt nix gnu etc/resolv.conf run/current-system');

/** What builds and browsers also read, and git does not. */
export const SYSTEM_EXTRAS = under('', 'sys snap var/lib/dpkg var/lib/ca-certificates var/cache/fontconfig');

/** Folders that programs expect to write to. Each command gets empty ones. */
export const PRIVATE = ['/tmp', '/var/tmp', '$TMPDIR', '~', '$XDG_CONFIG_HOME', '$XDG_DATA_HOME', '$XDG_STATE_HOME'];

/** Where version managers and installers put programs. */
export const TOOLCHAINS = [
  ...under('~', '.nvm .volta .fnm .nodenv .bun/bin .bun/install/global .deno/bin .yarn/bin .asdf .tool-versions'),
  ...under('~', '.pyenv .rye .pixi miniconda3 anaconda3 miniforge3 mambaforge micromamba .conda/envs'),
  ...under('~', '.rustup .cargo/bin go/bin sdk .goenv .sdkman .jenv .jdks .rbenv .rvm .rubies .ghcup .opam'),
  ...under('~/.local', 'bin lib pipx'),
  ...['~/.local/share', '$XDG_DATA_HOME'].flatMap((data) =>
    under(data, 'mise fnm pnpm pipx pypoetry uv/python uv/tools'),
  ),
  ...['~/.config/mise/config.toml', '/home/linuxbrew/.linuxbrew', '$CARGO_HOME/bin', '$GOPATH/bin'],
  ...['$JAVA_HOME', '$GOROOT', '$RUSTUP_HOME', '$PYENV_ROOT', '$NVM_DIR', '$VOLTA_HOME', '$ASDF_DATA_DIR'],
  ...['$SSL_CERT_FILE', '$SSL_CERT_DIR', '$NODE_EXTRA_CA_CERTS', '$REQUESTS_CA_BUNDLE', '$CURL_CA_BUNDLE'],
  ...['$GIT_SSL_CAINFO', '$PIP_CERT', '$PIP_FIND_LINKS'],
];

/** These name a team's package mirrors, and may also hold the password for one. */
export const REGISTRY_SETTINGS = [
  ...under('~', '.npmrc .yarnrc .yarnrc.yml .condarc .cargo/config.toml .pip/pip.conf .m2/settings.xml'),
  ...under('~/.config', 'pip/pip.conf uv/uv.toml go/env'),
  ...under('/etc', 'npmrc pip.conf'),
  ...['/usr/etc/npmrc', '/usr/local/etc/npmrc'],
];

/** Most of these lie in folders that are not shown anyway. They stay hidden when a board shows such a folder. */
export const CREDENTIALS = [
  ...under('~', '.ssh .gnupg .netrc .git-credentials .gitconfig .password-store .pgpass .vault-token .pypirc'),
  ...under('~', '.aws .azure .kube .docker .oci .terraform.d .gem/credentials .gradle/gradle.properties'),
  ...['~/.cargo', '$CARGO_HOME'].flatMap((cargo) => under(cargo, 'credentials credentials.toml')),
  ...['~/.config', '$XDG_CONFIG_HOME'].flatMap((config) =>
    under(config, 'gh glab-cli tea hub git gcloud doctl containers op rclone pypoetry/auth.toml'),
  ),
  ...['~/.local/share/keyrings', '~/Library/Keychains', '~/.sluice'],
  ...['$SSH_AUTH_SOCK', '$XDG_RUNTIME_DIR', '$TMUX_TMPDIR', '/run/docker.sock', '/run/dbus', '/run/user'],
];

/** Root owns these, and so could read them with no capability. */
export const ROOTS_SECRETS = under('/etc', 'shadow shadow- gshadow gshadow- ssh ssl/private');

/** In the data folder. */
export const SLUICES_SECRETS = ['server.json', 'secret.key', 'receipt.key', 'postgres', 'repos'];
