# docs/ci.md says how to point this at your own game files.
name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  nightly:
    runs-on: ${{ vars.NIGHTLY_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      GAME: ${{ vars.GAME_FOLDER || 'raw' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install --editable .
      - name: Bring the incremental build up to date
        run: doit level model report "raw=$GAME" "build=$RUNNER_TOOL_CACHE/meteor-pipeline"
      - name: Build from nothing, and compare
        if: ${{ !cancelled() }}
        run: doit nightly "raw=$GAME" "build=$RUNNER_TOOL_CACHE/meteor-pipeline" junit=junit.xml
      # Only the JUnit file: the report holds pictures of the game, which are not yours to publish.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly
          path: junit.xml
