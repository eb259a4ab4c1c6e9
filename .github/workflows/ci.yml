name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Some tests kill processes, and something has to reap the orphans.
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install the packages, build, and run every test
        run: scripts/test -DGPULAB_WERROR=ON
