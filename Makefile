# Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
DEMO_EXTRA := $(if $(shell nvidia-smi -L 2>/dev/null | grep '^GPU'),cuda,base)
TEST_PACKAGES := dovecot-imapd dbus gnome-keyring strace thunderbird iproute2 fonts-dejavu-core
QT_PACKAGES := libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 \
	libxcb-shape0 libxkbcommon-x11-0

.PHONY: demo test lint

demo: .venv/$(DEMO_EXTRA).installed
	@$(if $(DISPLAY)$(WAYLAND_DISPLAY),installers/debian-packages $(QT_PACKAGES))
	$(BIN)/todo-desktop demo

test: .venv/dev.installed
	@installers/debian-packages $(QT_PACKAGES) $(TEST_PACKAGES)
	$(BIN)/pytest

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv

.venv/base.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/cuda.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[cuda]'
	@touch $@

.venv/dev.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet torch==2.13.0 --editable '.[train,dev]'
	@touch $@
