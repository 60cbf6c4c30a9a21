- id: context-rent
  name: Context Rent
  description: Check what coding agents send on every turn against your ceilings.
  language: node
  entry: context-rent check
  # Instructions can import any file, so no pattern could say which commits matter.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
