version: 1
type: kandev_workflow
workflows:
  - name: Shop floor
    description: From an idea to a checked change.
    prompt: Prices are in cents.
    agent_profile: { agent_name: Some Agent, model: large }
    steps:
      - name: Shipped
        position: 40
        color: bg-green-500
        auto_archive_after_hours: 48
      - name: Icebox
        position: 0
        events: {}
      - name: Making
        position: 10
        is_start_step: true
        wip_limit: 2
        pull_from_step_position: 0
        prompt: |
          Make this, with a test:
          {{task_prompt}}
        events:
          on_enter:
            - type: auto_start_agent
            - { type: set_session_mode, config: { mode: acceptEdits } }
          on_turn_complete:
            - { type: move_to_step, config: { step_position: 25 } }
      - name: Second look
        position: 25
        events:
          on_turn_start:
            - type: move_to_previous

  - name: Second opinion
    steps:
      - { name: Queue, position: 0 }
      - name: Review
        position: 1
        events:
          on_enter: [{ type: auto_start_agent }]
          on_turn_complete: [{ type: move_to_next }]
      - { name: Read, position: 2 }
