- id: diffpool
  name: diffpool
  description: Reviews the staged changes with a language model.
  # The bundle is committed, so it runs on the Node.js that is on PATH with nothing to install.
  language: script
  entry: dist/cli.js review --staged
  args: [--fail-on=high]
  pass_filenames: false
  always_run: true
  # Shows the findings that do not block the commit too.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
