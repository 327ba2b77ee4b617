PYTHON ?= python3
PORT ?= 8000
CUDA ?= 13
BIN := .venv/bin
GPU_VENV := .venv-cuda$(CUDA)

# Notebooks start their kernel with whichever python is first on the PATH.
export PATH := $(CURDIR)/$(BIN):$(PATH)
test-gpu record: export PATH := $(CURDIR)/$(GPU_VENV)/bin:$(PATH)

.PHONY: serve html test test-nvrtc12 lint lab outputs bench-widgets test-gpu sanitize record clean

serve: html
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

html: .venv/ready
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going --quiet

test: html
	$(BIN)/pytest --nbval

# Colab has CUDA 12.8, so every kernel must also compile there.
test-nvrtc12: .venv-nvrtc12/ready
	.venv-nvrtc12/bin/python -c "from gpuedu.kernels.compiler import *; assert nvrtc_version() == (12, 8)"
	.venv-nvrtc12/bin/pytest -q tests/kernels/test_compiling.py tests/kernels/test_best.py tests/book/test_chapters.py

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/ready
	$(BIN)/jupyter lab chapters

outputs: .venv/ready
	$(BIN)/python -m gpuedu.site.refresh chapters/*.ipynb

bench-widgets: html
	$(BIN)/python benchmarks/widgets.py

test-gpu: $(GPU_VENV)/ready
	GPUEDU_MODE=live $(GPU_VENV)/bin/pytest --nbval-lax chapters
	GPUEDU_MODE=live $(GPU_VENV)/bin/pytest -m gpu tests/kernels tests/lab

# cuda-bindings asks the driver for functions that it may lack, which is no fault of a kernel.
sanitize: $(GPU_VENV)/ready
	for tool in memcheck racecheck; do \
	    compute-sanitizer --tool $$tool --error-exitcode 1 --report-api-errors no \
	        $(GPU_VENV)/bin/python tests/kernels/sanitized.py || exit 1; \
	done

record: $(GPU_VENV)/ready
	$(GPU_VENV)/bin/gpuedu record

clean:
	rm -rf _build

.venv/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

# Apart from .venv, whose pinned compiler need not match this machine's driver.
$(GPU_VENV)/ready: pyproject.toml
	$(PYTHON) -m venv $(GPU_VENV)
	$(GPU_VENV)/bin/pip install --quiet -e '.[cuda$(CUDA),test]' jupyterlab
	touch $@

.venv-nvrtc12/ready: pyproject.toml
	$(PYTHON) -m venv .venv-nvrtc12
	.venv-nvrtc12/bin/pip install --quiet -e '.[test]' 'cuda-bindings==12.9.*' 'nvidia-cuda-nvrtc-cu12==12.8.*'
	touch $@
