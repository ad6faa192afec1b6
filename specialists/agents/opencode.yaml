id: opencode
name: OpenCode
command: opencode
# It also serves HTTP. Any free port will do, whatever the user's settings name, since several run at once.
args: [acp, --hostname=127.0.0.1, --port=0]
package: opencode-ai@1.19.5
sign_in: Run `opencode auth login` as the server's user, or start the server with your provider's key set.
reads_at_start: true
mode: build
variables:
  OPENCODE_DISABLE_AUTOUPDATE: '1'
  # It asks about nothing unless it is told to.
  OPENCODE_PERMISSION: '{"*":"ask","todowrite":"allow"}'
  # Without one, any local process could drive it through that port.
  OPENCODE_SERVER_PASSWORD: '{token}'
env:
  - ANTHROPIC_API_KEY
  - OPENAI_API_KEY
  - OPENROUTER_API_KEY
  - GOOGLE_GENERATIVE_AI_API_KEY
  - OPENCODE_API_KEY
  - OPENCODE_CONFIG
  - OPENCODE_CONFIG_CONTENT
  - OPENCODE_CONFIG_DIR
  - OPENCODE_DISABLE_DEFAULT_PLUGINS
  - OPENCODE_DISABLE_LSP_DOWNLOAD
  - OPENCODE_DISABLE_MODELS_FETCH
  - OPENCODE_PURE
state:
  - ~/.local/share/opencode
  - ~/.local/state/opencode
  - ~/.config/opencode
  - $XDG_DATA_HOME/opencode
  - $XDG_STATE_HOME/opencode
  - $XDG_CONFIG_HOME/opencode
  - $OPENCODE_CONFIG_DIR
# Its settings are read-only as a whole. It exits if it finds no .gitignore there and cannot write one.
guarded:
  - ~/.config/opencode
  - ~/.config/opencode/.gitignore
  - $XDG_CONFIG_HOME/opencode
  - $XDG_CONFIG_HOME/opencode/.gitignore
  - $OPENCODE_CONFIG_DIR
  - $OPENCODE_CONFIG_DIR/.gitignore
failures:
  # Its errors carry the provider's words, but not the status.
  not_signed_in: ['^Internal error: .*"errorName":"ProviderAuthError"']
  provider_error: ['^Internal error: .*"errorName":"APIError"']
terminal:
  args: ['--prompt={prompt}']
  model_args: ['--model={model}']
  variables:
    OPENCODE_CONFIG: '{settings}'
    OPENCODE_PERMISSION: '{"*":"ask","todowrite":"allow","sluice_*":"allow"}'
  settings:
    # It adds this line to a file that lacks it.
    $schema: https://opencode.ai/config.json
    mcp:
      sluice: { type: remote, url: '{url}', oauth: false, headers: { Authorization: 'Bearer {env:SLUICE_TOKEN}' } }
