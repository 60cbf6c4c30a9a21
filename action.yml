name: Context Rent
description: Check what coding agents send on every turn against your ceilings, and summarise what changed.
branding: { icon: pie-chart, color: blue }

inputs:
  directory:
    description: The folder in which the agent would start, from the workspace.
    default: .
  client:
    description: The agent to count for. Every ceiling is checked either way.
    default: ''
  base:
    description: The branch, tag or full commit id to compare with. By default it follows from the event.
    default: ''
  fail-on-audit:
    description: With true, an unexplained loss or a broken reference fails the job.
    default: 'false'
  reasons:
    description: The file of reasons for the audit, from the workspace.
    default: ''
  vocabulary:
    description: With true, downloads the vocabulary, which a ceiling with that counter needs.
    default: 'false'
  sarif:
    description: With true, uploads the findings to code scanning. The job needs to write security-events.
    default: 'false'

runs:
  using: composite
  steps:
    # setup-node changes the Node of every later step, so it runs only where this one will not do.
    - id: node
      name: Look for Node
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if command -v npm && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)'; then
          echo found=true >> "$GITHUB_OUTPUT"
        fi

    - if: steps.node.outputs.found != 'true'
      uses: actions/setup-node@v6
      with: { node-version: 24, package-manager-cache: false }

    - name: Build Context Rent
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/cli.js ]; then npm run build; fi

    - id: check
      name: Check
      shell: bash
      env:
        INPUTS: ${{ toJSON(inputs) }}
        FETCH_TOKEN: ${{ github.token }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        node scripts/action/main.mjs

    - if: ${{ !cancelled() && steps.check.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        checkout_path: ${{ steps.check.outputs.root }}
        category: context-rent/${{ inputs.directory }}/${{ inputs.client }}
