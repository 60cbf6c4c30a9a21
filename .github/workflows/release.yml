name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions: {}

jobs:
  package:
    runs-on: ubuntu-latest
    permissions: { contents: read }
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, package-manager-cache: false }
      - run: node scripts/releasable.mjs
      # The tests install their editor with micromamba, and drive it with the runner's Chrome.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - name: Package
        # The tests' build goes first, since a build keeps the chunks of the one before it.
        run: |
          rm -rf dist
          npm pack
          npm run package
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          if-no-files-found: error
          path: |
            *.tgz
            *.vsix

  # Only this job may publish, and it runs none of the project's dependencies. Each registry can be run again alone.
  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions: { id-token: write }
    strategy:
      fail-fast: false
      matrix:
        registry: [npm, marketplace, open-vsx]
    steps:
      # Trusted publishing needs npm 11.5.1, which comes with Node 24, and both other publishers need Node 22.
      - uses: actions/setup-node@v6
        with: { node-version: 24, package-manager-cache: false }
      - uses: actions/download-artifact@v8
        with: { name: packages }
      - if: matrix.registry == 'npm'
        # npm's first version is published by hand, before its tag is pushed.
        run: |
          if [ -n "$(npm view "context-rent@${GITHUB_REF_NAME#v}" version 2> /dev/null)" ]; then
            echo "::notice::npm already has this version."
          else
            npm publish ./*.tgz
          fi
      - if: matrix.registry == 'marketplace'
        run: npx --yes @vscode/vsce@4.1.1 publish --oidc --packagePath ./*.vsix
      - if: matrix.registry == 'open-vsx'
        run: npx --yes ovsx@1.5.0 publish --trusted-publishing --packagePath ./*.vsix
