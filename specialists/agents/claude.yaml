id: claude
name: Claude Code
command: claude-agent-acp
install: 'With Node 22 or newer, install it by: npm install -g @agentclientprotocol/claude-agent-acp@0.117.1'
sign_in: Sign in to Claude Code as the server's user, or start the server with ANTHROPIC_API_KEY set.
# It starts in `auto`, where a classifier answers permission requests instead of a person.
mode: default
env:
  - ANTHROPIC_API_KEY
  - ANTHROPIC_AUTH_TOKEN
  - ANTHROPIC_BASE_URL
  - ANTHROPIC_MODEL
  - CLAUDE_CODE_OAUTH_TOKEN
  - CLAUDE_CONFIG_DIR
  - CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
  - DISABLE_AUTOUPDATER
  - DISABLE_ERROR_REPORTING
  - DISABLE_TELEMETRY
