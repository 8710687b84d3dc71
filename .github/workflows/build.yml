name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Install what the Linux tests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb dbus dunst libnotify4 bubblewrap socat ripgrep
          # Ubuntu keeps Electron's sandbox and bubblewrap from making user namespaces.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npx --no install-electron
      - run: npx --no playwright install chromium
      - run: npm run check
        if: runner.os == 'Linux'
      - run: npm test
      - run: npm run dist
      - uses: actions/upload-artifact@v5
        with:
          name: muster-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.deb
            dist/*.dmg
            dist/*.exe
          if-no-files-found: error
