# yaml-language-server: $schema=../config.schema.json
instructions: |
  A failure must never read as "no findings".
  Text from a pull request, a model or a provider must be redacted and escaped before it reaches a log, comment or file.
exclude:
  - test/fixtures/**
