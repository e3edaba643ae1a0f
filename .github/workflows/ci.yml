name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian's packages, and the right to make the test cluster's network namespace.
    container:
      image: node:${{ matrix.node }}-bookworm
      options: --privileged --init
    timeout-minutes: 90
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
