id: claude
name: Claude Code
command: claude-agent-acp
package: '@agentclientprotocol/claude-agent-acp@0.117.1'
node: 22
cli: claude
sign_in: Sign in to Claude Code as the server's user, or start the server with ANTHROPIC_API_KEY set.
# It starts in `auto`, where a classifier answers permission requests instead of the board.
mode: default
variables:
  DISABLE_AUTOUPDATER: '1'
env:
  - ANTHROPIC_API_KEY
  - ANTHROPIC_AUTH_TOKEN
  - ANTHROPIC_BASE_URL
  - ANTHROPIC_CUSTOM_HEADERS
  - ANTHROPIC_MODEL
  - CLAUDE_CODE_OAUTH_TOKEN
  - CLAUDE_CODE_MAX_RETRIES
  - CLAUDE_CONFIG_DIR
  - CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
  - DISABLE_ERROR_REPORTING
  - DISABLE_TELEMETRY
state: [~/.claude, $CLAUDE_CONFIG_DIR]
guarded:
  - ~/.claude.json
  - ~/.claude/settings.json
  - ~/.claude/CLAUDE.md
  - ~/.claude/agents
  - ~/.claude/commands
  - ~/.claude/hooks
  - ~/.claude/plugins
  - ~/.claude/rules
  - ~/.claude/skills
  - $CLAUDE_CONFIG_DIR/.claude.json
  - $CLAUDE_CONFIG_DIR/settings.json
  - $CLAUDE_CONFIG_DIR/CLAUDE.md
  - $CLAUDE_CONFIG_DIR/agents
  - $CLAUDE_CONFIG_DIR/commands
  - $CLAUDE_CONFIG_DIR/hooks
  - $CLAUDE_CONFIG_DIR/plugins
  - $CLAUDE_CONFIG_DIR/rules
  - $CLAUDE_CONFIG_DIR/skills
terminal:
  args:
    # The adapter holds Claude Code itself.
    - --cli
    - '--mcp-config={settings}'
    - --allowedTools=mcp__sluice
    # As a first prompt, this would go out before it has heard of Sluice's tools.
    - '--append-system-prompt={prompt}'
  model_args: ['--model={model}']
  settings:
    mcpServers:
      sluice: { type: http, url: '{url}', headers: { Authorization: 'Bearer ${SLUICE_TOKEN}' } }
