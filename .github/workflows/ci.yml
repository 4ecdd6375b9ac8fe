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

  ros:
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy]
    runs-on: ubuntu-24.04
    container: ros:${{ matrix.distro }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      ROS_LOCALHOST_ONLY: "1"
    steps:
      - uses: actions/checkout@v4
      - run: scripts/build dogm_cli
      - run: apt-get update && rosdep update --rosdistro "$ROS_DISTRO" && rosdep install --from-paths ros --ignore-src -y
      - run: |
          # shellcheck disable=SC1090
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          colcon build --base-paths ros --build-base build/ros --cmake-args -DDOGM_ROS_TESTS=ON
          DOGM_BIN_DIR=$PWD/build/release/bin colcon test --base-paths ros --build-base build/ros \
            --executor sequential --return-code-on-test-failure --event-handlers console_direct+
      - name: The launch file starts the node
        run: |
          # shellcheck disable=SC1091
          source install/setup.bash
          timeout --signal=INT 15 ros2 launch dogm_ros dogm.launch.xml > launch.log || true
          grep 'back end' launch.log
      - name: Nav2's launch file loads both plugins
        run: |
          # shellcheck disable=SC1091
          source install/setup.bash
          timeout --signal=INT 20 ros2 launch dogm_nav2 nav2.launch.xml > nav2.log 2>&1 || true
          grep 'Initialized plugin "dogm_layer"' nav2.log
          grep 'Critic loaded : mppi::critics::ForecastCritic' nav2.log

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
