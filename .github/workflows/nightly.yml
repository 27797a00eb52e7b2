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
        # Python is the one shell that every runner has, and it passes a folder's name on unchanged.
        shell: python
    env:
      GAME: ${{ vars.GAME_FOLDER || 'raw' }}
    steps:
      - uses: actions/checkout@v6
      # A self-hosted runner uses its own Python, since this action needs special rights or folders there.
      - uses: actions/setup-python@v6
        if: ${{ !vars.NIGHTLY_RUNNER }}
        with:
          python-version: "3.13"
      - name: Bring the incremental build up to date, build from nothing, and compare
        run: |
          import os, subprocess, sys

          places = ["raw=" + os.environ["GAME"], "build=" + os.environ["RUNNER_TOOL_CACHE"] + "/meteor-pipeline"]
          doit = [sys.executable, "bootstrap.py", "doit"]
          codes = [subprocess.call([*doit, *words, *places]) for words in (["report"], ["nightly", "junit=junit.xml"])]
          sys.exit(any(codes))
      # Only the JUnit file: the report holds pictures of the game, which are not yours to publish.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: nightly
          path: junit.xml
