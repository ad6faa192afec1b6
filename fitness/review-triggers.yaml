review_triggers:
  # The checks migrate only empty databases, so none of them would notice a migration that loses a user's data.
  - name: migrations
    type: changed_paths
    severity: high
    paths: [prisma/migrations/*]
