# In the repository's settings, under Pages, choose "GitHub Actions" as the source.
name: Publish the appendix

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # The copy of Recount that wrote this project. To move on, put a newer `npm pack` in its place.
      - name: Install Recount, with the exact versions of all that it depends on
        run: |
          tar -xzf .github/recount-workbench.tgz -C "$RUNNER_TEMP"
          cd "$RUNNER_TEMP/package"
          cp lib/package-lock.json .
          npm ci --omit=dev --ignore-scripts
      - run: node "$RUNNER_TEMP/package/cli/recount.js" check --if-any
      - run: node "$RUNNER_TEMP/package/cli/recount.js" build --offline --out dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v5
