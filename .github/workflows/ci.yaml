name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  # To release a tag, this variable must name GitHub's container registry.
  REGISTRY: ${{ vars.REGISTRY }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      # This optional variable names a repository whose data/ has the files that tests/conformance/outside reads.
      - if: vars.CONFORMANCE_DATA != ''
        uses: actions/checkout@v5
        with:
          repository: ${{ vars.CONFORMANCE_DATA }}
          path: shared
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          path: function-emr
          # The upgrade tests build the released commits.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache-dependency-path: function-emr/scripts/programs/*/go.sum
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/function-emr
            ~/.cargo/registry
          key: ci-${{ hashFiles('function-emr/Cargo.lock', 'function-emr/scripts/**') }}
          restore-keys: ci-
      - name: Allow the user namespaces that the live tests run in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Refresh the list of packages, which promtool comes from
        run: sudo apt-get update
      - run: .ci/run
        working-directory: function-emr

  advisories:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          PATH=$(scripts/setup):$(scripts/install linters):$PATH
          cargo-deny --locked --workspace check advisories

  package:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          - { architecture: amd64, runner: ubuntu-24.04 }
          - { architecture: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      # So that the guest comes from the compiler that it was tested with.
      - uses: mamba-org/setup-micromamba@v2
      - run: make package REPOSITORY="$REGISTRY/${GITHUB_REPOSITORY_OWNER,,}"
      - name: Check that the tag is the version, and that the guest runs on this architecture
        run: |
          test "$(dist/function-emr --version)" = "function-emr ${GITHUB_REF_NAME#v}"
          test "$(dist/provider-emr --version)" = "provider-emr ${GITHUB_REF_NAME#v}"
          scripts/demo.sh dist/function-emr
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: |
            dist/*.notices.txt
            dist/*.xpkg
            dist/*.yaml

  push:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
      - uses: docker/login-action@v3
        with:
          registry: ${{ env.REGISTRY }}
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Push the function and the provider, then the configurations
        run: |
          crank=$(scripts/install crank)/crank
          repository=$REGISTRY/${GITHUB_REPOSITORY_OWNER,,}
          for name in function-emr provider-emr; do
            "$crank" xpkg push --package-files="dist/amd64/$name.xpkg,dist/arm64/$name.xpkg" \
              "$repository/$name:$GITHUB_REF_NAME"
          done
          for name in configuration-emr configuration-emr-namespaced; do
            "$crank" xpkg push --package-files="dist/amd64/$name.xpkg" "$repository/$name:$GITHUB_REF_NAME"
          done
      - name: Publish the files that install them, and their third-party notices
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md has the upgrade steps." \
            dist/amd64/install.yaml dist/amd64/install-namespaced.yaml dist/amd64/settings.yaml \
            dist/amd64/*.notices.txt
