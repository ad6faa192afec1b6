id: gemini
name: Gemini CLI
command: gemini
args: [--acp]
package: '@google/gemini-cli@0.72.0'
node: 20
sign_in: Run `gemini` once as the server's user and sign in, or start the server with GEMINI_API_KEY set.
reads_at_start: true
signs_in_at_start: true
mode: default
model_args: ['--model={model}']
# It retries a 429 or a 500 for minutes, and reports each try as a thought.
notices: ['^\[Retry \d+/\d+\]']
variables:
  NO_BROWSER: '1'
  # A new worktree is not trusted, and there it drops Sluice's tools without a word.
  GEMINI_CLI_TRUST_WORKSPACE: 'true'
env:
  - GEMINI_API_KEY
  - GEMINI_MODEL
  - GEMINI_CLI_HOME
  - GOOGLE_API_KEY
  - GOOGLE_APPLICATION_CREDENTIALS
  - GOOGLE_CLOUD_LOCATION
  - GOOGLE_CLOUD_PROJECT
  - GOOGLE_GEMINI_BASE_URL
  - GOOGLE_GENAI_USE_VERTEXAI
state: [~/.gemini, $GEMINI_CLI_HOME/.gemini]
guarded:
  - ~/.gemini/settings.json
  - ~/.gemini/trustedFolders.json
  - ~/.gemini/.env
  - ~/.gemini/GEMINI.md
  - ~/.gemini/agents
  - ~/.gemini/commands
  - ~/.gemini/extensions
  - ~/.gemini/policies
  - ~/.gemini/skills
  - $GEMINI_CLI_HOME/.gemini/settings.json
  - $GEMINI_CLI_HOME/.gemini/trustedFolders.json
  - $GEMINI_CLI_HOME/.gemini/.env
  - $GEMINI_CLI_HOME/.gemini/GEMINI.md
  - $GEMINI_CLI_HOME/.gemini/agents
  - $GEMINI_CLI_HOME/.gemini/commands
  - $GEMINI_CLI_HOME/.gemini/extensions
  - $GEMINI_CLI_HOME/.gemini/policies
  - $GEMINI_CLI_HOME/.gemini/skills
terminal:
  args: ['--prompt-interactive={prompt}']
  # It takes an MCP server from no argument, and a second settings file only if that is root's.
  settings_over: [$GEMINI_CLI_HOME/.gemini/settings.json, ~/.gemini/settings.json]
  variables:
    GEMINI_CLI_HOME: '{folder}'
  settings:
    mcpServers:
      sluice: { httpUrl: '{url}', headers: { Authorization: 'Bearer ${SLUICE_TOKEN}' }, trust: true }
