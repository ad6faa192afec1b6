# yaml-language-server: $schema=../../schemas/session-tools.schema.json
# Neither has been run against the real tool. An entry with the same id in the user's own file replaces one here.
providers:
  - id: cursor
    name: Cursor
    detect:
      command: cursor-agent
      dirs: [~/.cursor]
    sessions:
      # Sub-agents' files are one folder further down.
      glob:
        - ~/.cursor/projects/*/agent-transcripts/*.jsonl
        - ~/.cursor/projects/*/agent-transcripts/*/*.jsonl
      format: jsonl
      dashed_folder: true
    resume:
      args: [--resume, '{id}']

  - id: codebuddy
    name: CodeBuddy
    detect:
      command: codebuddy
      dirs: [~/.codebuddy]
    sessions:
      glob: ~/.codebuddy/projects/*/*.jsonl
      format: jsonl
      fields:
        id: sessionId
        cwd: cwd
        timestamp: timestamp
        title: summary
        titleFallbacks: [aiTitle]
    resume:
      args: [--resume, '{id}']
