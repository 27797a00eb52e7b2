# The README's two commands on each system. .ci/run is the complete check, with the real games and the engines.
name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # One test runs the first release.
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python bootstrap.py doit
      - run: python bootstrap.py pytest
        env:
          # With CI set, a test that lacks the games or an engine would fail. Here it may skip.
          CI: ""
