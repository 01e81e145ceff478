name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  QT_NEEDS: libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<< "$QT_NEEDS"
      - run: pip install -e ".[dev]"
      - run: pytest -n auto
      - if: runner.os == 'Linux' && matrix.python == '3.11'
        run: ruff check . && ruff format --check . && lint-imports && mypy

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, os: ubuntu-24.04 }
          - { system: windows, os: windows-2025 }
          - { system: macos, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: matrix.system == 'linux'
        run: sudo apt-get update && xargs sudo apt-get install -y xvfb <<< "$QT_NEEDS"
      - if: matrix.system == 'windows'
        run: |
          choco install -y nsis
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python packaging/build.py ${{ matrix.system }}
        env:
          MLSTUDIO_BUILD: ${{ runner.temp }}/b # short, for Windows limits a path's length

      - name: Start the .deb and the tar.gz
        if: matrix.system == 'linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          xvfb-run -a mlstudio self-test
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP"
          xvfb-run -a "$RUNNER_TEMP"/mlstudio-*/mlstudio self-test
      - name: Run the tests on the package's own libraries
        if: matrix.system == 'linux'
        run: python packaging/check.py suite --no-build
      - name: Install, start and uninstall, and start the portable copy
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          function Finish($program, $arguments) {
            $code = (Start-Process $program $arguments -Wait -PassThru).ExitCode
            if ($code) { throw "$program exited with $code" }
          }
          $folder = "$env:RUNNER_TEMP\课程 软件"
          Finish (Get-Item dist\*.exe).FullName "/S /D=$folder"
          & "$folder\bin\mlstudio.exe" self-test
          Finish "$folder\Uninstall ML Studio.exe" /S
          if (Test-Path $folder) { throw "Uninstalling left files behind" }
          Expand-Archive (Get-Item dist\*.zip).FullName $env:RUNNER_TEMP
          Finish (Get-Item "$env:RUNNER_TEMP\mlstudio-*\ML Studio.exe").FullName self-test
      - name: Start the application
        if: matrix.system == 'macos'
        run: |
          ditto -xk dist/*.zip "$RUNNER_TEMP"
          "$RUNNER_TEMP/ML Studio.app/Contents/MacOS/mlstudio" self-test

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/
          compression-level: 0
