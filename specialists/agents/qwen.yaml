id: qwen
name: Qwen Code
command: qwen
# With these two tools, it hides Sluice's until the model searches for them.
args: [--acp, '--exclude-tools=tool_search,tool_call']
package: '@qwen-code/qwen-code@0.24.4'
node: 22
sign_in: Run `qwen` once as the server's user and sign in, or start the server with OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL set.
reads_at_start: true
signs_in_at_start: true
# It starts in `auto`, where a classifier answers permission requests instead of the board.
mode: default
model_args: ['--model={model}']
variables:
  NO_BROWSER: '1'
  # Otherwise its first request goes out before it has heard of Sluice's tools.
  QWEN_CODE_LEGACY_MCP_BLOCKING: '1'
env: [OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL, DASHSCOPE_API_KEY, BAILIAN_CODING_PLAN_API_KEY, QWEN_HOME]
state: [~/.qwen, $QWEN_HOME]
guarded:
  - ~/.qwen/settings.json
  - ~/.qwen/trustedFolders.json
  - ~/.qwen/.env
  - ~/.qwen/QWEN.md
  - ~/.qwen/agents
  - ~/.qwen/commands
  - ~/.qwen/extensions
  - ~/.qwen/skills
  - $QWEN_HOME/settings.json
  - $QWEN_HOME/trustedFolders.json
  - $QWEN_HOME/.env
  - $QWEN_HOME/QWEN.md
  - $QWEN_HOME/agents
  - $QWEN_HOME/commands
  - $QWEN_HOME/extensions
  - $QWEN_HOME/skills
terminal:
  args: ['--prompt-interactive={prompt}', '--exclude-tools=tool_search,tool_call']
  variables:
    QWEN_CODE_SYSTEM_DEFAULTS_PATH: '{settings}'
  settings:
    mcpServers:
      sluice: { httpUrl: '{url}', headers: { Authorization: 'Bearer ${SLUICE_TOKEN}' }, trust: true }
