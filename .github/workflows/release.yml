# Moves the major tag, such as v2, to a published release. A manual run moves it back to an earlier one.
name: Release

on:
  release:
    types: [released]
  workflow_dispatch:
    inputs:
      tag:
        description: The release that the major tag should name, such as v2.0.0
        required: true

permissions: {}

concurrency: release

jobs:
  major-tag:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      TAG: ${{ inputs.tag || github.event.release.tag_name }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: refs/tags/${{ env.TAG }}
          persist-credentials: false
      - name: Check that the tag names this version
        run: |
          if [ "$TAG" != "v$(node dist/cli.js --version)" ]; then
            echo "::error::The bundle has another version than the tag. Set the version, bundle, and release again."
            exit 1
          fi
      - name: Move the major tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          major=${TAG%%.*}
          commit=$(git rev-parse HEAD)
          if gh api "repos/$GITHUB_REPOSITORY/git/ref/tags/$major" --silent; then
            gh api --method PATCH "repos/$GITHUB_REPOSITORY/git/refs/tags/$major" -f sha="$commit" -F force=true --silent
          else
            gh api "repos/$GITHUB_REPOSITORY/git/refs" -f ref="refs/tags/$major" -f sha="$commit" --silent
          fi
