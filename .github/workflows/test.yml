# The tests on real Windows and macOS. docs/platforms.md says what has been run.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - name: Keep the test files' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v7
        with:
          node-version: "24"
      - name: Start it as a player does
        run: python scripts/run roll 2d6
      - if: runner.os != 'Windows'
        run: python scripts/test
      - if: runner.os == 'Windows'
        run: python scripts/test-platforms windows
