rules:
  # Reviews run unattended on every pull request, and an environment's secrets cannot be passed to a reusable workflow.
  secrets-outside-env:
    disable: true
