name: CI
on:
  push: {branches: [main], tags: ["v*"]}
  pull_request:
permissions: {contents: read}
concurrency: {group: "${{ github.ref }}", cancel-in-progress: true}

jobs:
  check:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix: {target: [verify, race-unit, test]}
    steps:
    - uses: actions/checkout@v4
    - uses: actions/setup-go@v5
      with: {go-version-file: go.mod, cache-dependency-path: "**/go.sum"}
    - uses: mamba-org/setup-micromamba@v2
      with: {init-shell: none}
    - run: |
        seed=$(hack/seed.sh)
        echo "SEED=$seed"
        make ${{ matrix.target }} SEED="$seed"

  # The lab needs root, Debian and the hybrid cgroup layout, which GitHub's own runners lack.
  # The repository variable LAB_RUNNER is the label of a runner that has them. Pull requests never run there.
  e2e:
    name: make e2e
    if: vars.LAB_RUNNER != '' && github.event_name == 'push'
    runs-on: ${{ vars.LAB_RUNNER }}
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v4
    - uses: actions/setup-go@v5
      with: {go-version-file: go.mod, cache: false}
    - uses: mamba-org/setup-micromamba@v2
      with: {init-shell: none}
    - run: make e2e

  release:
    name: make release
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    container: {image: "debian:13", options: --privileged}
    timeout-minutes: 60
    env: {VERSION: "${{ github.ref_name }}", REGISTRY: "${{ vars.REGISTRY || 'localhost' }}"}
    steps:
    - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
    - uses: actions/checkout@v4
    - uses: actions/setup-go@v5
      with: {go-version-file: go.mod, cache: false}
    - run: git config --global --add safe.directory "$PWD" && make release && tar -cf dist.tar dist
    - uses: actions/upload-artifact@v4
      with: {name: "ironstack-${{ github.ref_name }}", path: dist.tar}
