id: codex
name: Codex
command: codex-acp
package: '@agentclientprotocol/codex-acp@2.14.1'
# The package declares no version, and crashes at start on a Node whose zlib has no zstd.
node: 24
cli: codex
sign_in: Run `codex login` as the server's user, or start the server with OPENAI_API_KEY set.
# It starts in `agent`, where a second model answers permission requests. In this mode it asks before a commit.
mode: workspace-write
# Its own sandbox can neither commit nor install packages, so Sluice's takes its place. In this mode it asks nothing.
sandbox_mode: agent-full-access
variables:
  NO_BROWSER: '1'
  # It does not look at a key in the environment until it is told to sign in with it.
  DEFAULT_AUTH_REQUEST: '{"methodId":"api-key"}'
  # Without this, Sluice's tools are hidden until the model searches for them.
  CODEX_CONFIG: '{"features":{"code_mode":{"direct_only_tool_namespaces":["mcp__sluice"]}}}'
env: [OPENAI_API_KEY, CODEX_API_KEY, CODEX_HOME]
state: [~/.codex, $CODEX_HOME]
guarded:
  - ~/.codex/config.toml
  - ~/.codex/hooks.json
  - ~/.codex/.env
  - ~/.codex/AGENTS.md
  - ~/.codex/rules
  - $CODEX_HOME/config.toml
  - $CODEX_HOME/hooks.json
  - $CODEX_HOME/.env
  - $CODEX_HOME/AGENTS.md
  - $CODEX_HOME/rules
failures:
  # After a 429 or a 500 it gives the error as a message, and ends the turn as if all were well.
  marker: { path: codex.threadStatus.type, is: systemError }
  not_signed_in: ['^Missing environment variable: `\w+`', '^Internal error: CODEX_API_KEY or OPENAI_API_KEY is not set']
terminal:
  args:
    # The adapter holds Codex itself.
    - cli
    # A shared server would outlive the terminal, and would not have its token.
    - --no-daemon
    # It would write the environment, with the token, to a file.
    - --disable=shell_snapshot
    # It would ask, and save the answer in the user's settings.
    - '--config=projects={"{worktree}"={trust_level="trusted"}}'
    - '--config=mcp_servers.sluice={url="{url}",bearer_token_env_var="SLUICE_TOKEN"}'
    - '--config=features.code_mode.direct_only_tool_namespaces=["mcp__sluice"]'
    - '{prompt}'
  sandbox_args: [--sandbox=danger-full-access]
  model_args: ['--model={model}']
