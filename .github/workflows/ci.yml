name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The README's two commands, on systems with none of the packages.
  fresh:
    strategy:
      fail-fast: false
      matrix:
        image: ["debian:12", "ubuntu:22.04", "ubuntu:24.04"]
    runs-on: ubuntu-24.04
    container: ${{ matrix.image }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/demo
      - run: scripts/test

  # Builds the CUDA back end. The runners have no GPU, so its tests are skipped and `auto` must choose the CPU.
  cuda:
    strategy:
      fail-fast: false
      matrix:
        image: ["nvidia/cuda:12.6.3-devel-ubuntu22.04", "nvidia/cuda:13.0.0-devel-ubuntu24.04"]
    runs-on: ubuntu-24.04
    container: ${{ matrix.image }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup test
      - run: cmake --preset release -DDOGM_CUDA=ON
      - run: scripts/test

  # The wheel is built and tested, and then run on a system that has none of the build's packages.
  python:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-22.04, bare: "python:3.10-slim"}
          - {os: ubuntu-24.04, bare: "python:3.13-slim"}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test-python
      - run: >-
          docker run --rm --volume "$PWD:/checkout:ro" ${{ matrix.bare }}
          sh -c 'pip install /checkout/build/dist/*.whl && dogm devices && python /checkout/python/examples/track.py'

  checks:
    strategy:
      fail-fast: false
      matrix:
        part: [speed, lint, sanitize]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run ${{ matrix.part }}
