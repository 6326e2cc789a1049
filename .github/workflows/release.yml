name: Release

# A tag such as v0.1.0 makes a draft release. A run by hand only keeps the packages as an artifact.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The Linux binary needs the C library of this Debian, or a later one.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - name: Build the packages
        run: |
          git config --global --add safe.directory '*'
          scripts/package dist
          cd dist
          sha256sum b800* >SHA256SUMS
      - name: Install the .deb, and start it
        run: |
          apt-get install -y --no-install-recommends ./dist/*.deb
          b800 exec addchar --npc 1
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: dist
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "CHANGELOG.md lists the changes."
