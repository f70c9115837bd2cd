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
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The copy of Recount that wrote this project. To move on, put a newer `npm pack` in its place.
      - run: npm install --global ./.github/recount-workbench.tgz
      - run: recount check
      - run: recount build --out dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v4
