# A job for GitHub Actions. Copy it to .github/workflows/, and set the repository's variable B800_GIT to the
# URL of b800's Git repository. With any other CI, run the same three commands.
name: Screens
on: [push, pull_request]
jobs:
  screens:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install NASM
        run: sudo apt-get update && sudo apt-get install -y nasm
      - name: Install b800
        run: cargo install --locked --no-default-features --git "${{ vars.B800_GIT }}" b800
      - name: Test
        run: ./check --deny-unused
      - name: Keep the reports
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: build/report.*
