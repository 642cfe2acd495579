name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      publish:
        description: Publish the book to GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  pinned:
    name: Lint, tests and book, on the pinned packages
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        if: inputs.publish
        with:
          path: build/site

  newest:
    name: Tests, on the newest Python and packages
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    container: python:3
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends chromium
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest

  publish:
    name: Publish the book
    if: inputs.publish
    needs: pinned
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
