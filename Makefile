# A thin front for CMake and the tools. `make help` lists the targets.

JOBS ?= $(shell nproc)
C_FILES = $(shell find include src host shell examples tests -name '*.[ch]' -o -name '*.inc' -o -name '*.cc' | grep -v /generated/)
TIDY_FLAGS = -std=gnu11 -D_GNU_SOURCE -DVT_DEBUG -Wall -Wextra -Wno-unused-parameter -Isrc -Iinclude -I. \
	-Wno-missing-field-initializers -fno-caret-diagnostics

.PHONY: all run test bench format clean help lint test-unit test-scripts test-shell test-fuzz test-v8 test-sanitized test262 test-wasm
.PHONY: test-napi test-ports test-threads test-package test-arm64
.NOTPARALLEL:

all: ## the optimized libraries, the shell and the examples, in build/
	@tools/need-packages build
	cmake -B build
	cmake --build build -j $(JOBS)

run: all ## run an example script
	build/vtwin examples/tour.js

test: lint test-unit test-shell test-scripts test-fuzz test-v8 test-napi test262 test-wasm test-sanitized ## all that is listed from here to test-sanitized

lint: node_modules ## formatting, layers, clang-tidy, and the tools' lint and types
	@tools/need-packages build lint
	@echo clang-format
	@clang-format --dry-run -Werror $(C_FILES)
	tools/check-layers.js
	npm run --silent lint
	@echo clang-tidy
	@printf '%s\n' $(filter %.c,$(filter-out tests/%,$(C_FILES))) | xargs -P $(JOBS) -I {} \
		clang-tidy --quiet {} -- $(TIDY_FLAGS)

test-unit: ## the C unit tests
	@tools/need-packages build test
	cmake -B build
	cmake --build build -j $(JOBS) --target unit_tests
	ctest --test-dir build -j $(JOBS) --output-on-failure

test-shell: all ## the shell's contract, the examples and the libraries' exports
	@tools/need-packages test
	tools/test-shell.js

test-scripts: all ## the script tests: interpreted, compiled at once, under GC stress, and from a snapshot
	@tools/need-packages test
	tools/test-scripts.js

test-fuzz: all ## generated programs, compiled against interpreted
	@tools/need-packages test
	tools/fuzz.js --count=1000 --coverage

test-v8: all ## v8.h: its suite, misuse, and the programs of ../shared/seeds
	@tools/need-packages test
	tools/test-v8.js

test-napi: all node_modules ## Node-API: its headers, the test addon, and prebuilt addons from npm
	@tools/need-packages test
	tools/test-napi.js

test262: all ## the conformance suite, if ../shared has it: as by default, compiled at once, and a sample under GC stress
	@tools/need-packages test
	tools/test262.js
	tools/test262.js --one-mode --flags=--jit-threshold=0
	tools/test262.js --one-mode --sample=7 --flags='--gc-stress --verify-heap'

test-wasm: all ## the WebAssembly suite, if ../shared has it, with guard pages and with bounds checks
	@tools/need-packages test
	tools/test-wasm.js
	tools/test-wasm.js --flags=--no-guard-pages core

test-sanitized: node_modules ## the script tests with assertions, ASan and UBSan, in build-sanitize/
	@tools/need-packages build test
	cmake -B build-sanitize -DCMAKE_BUILD_TYPE=Debug -DVTWIN_SANITIZE=ON
	cmake --build build-sanitize -j $(JOBS) --target vtwin_shell api_test embedding_test faults_test snapshot_test
	build-sanitize/tests/api_test
	build-sanitize/tests/embedding_test
	build-sanitize/tests/snapshot_test
	build-sanitize/tests/faults_test 20
	tools/test-napi.js --shell=build-sanitize/vtwin --own default worker limit
	tools/test262.js --shell=build-sanitize/vtwin --one-mode --sample=101
	tools/test-scripts.js --shell=build-sanitize/vtwin --own --modes=compiled,default --flags=--verify-heap

test-ports: test-threads test-package test-arm64 ## the three below, each of which builds the engine again

test-threads: ## isolates on threads under TSan, in build-tsan/
	@tools/need-packages build test
	cmake -B build-tsan -DCMAKE_BUILD_TYPE=Debug -DVTWIN_SANITIZE_THREADS=ON
	cmake --build build-tsan -j $(JOBS) --target threads_test
	build-tsan/tests/threads_test

test-package: all ## hosts built from an install, from the .deb, and by FetchContent with Clang
	@tools/need-packages package
	tools/test-package

test-arm64: ## the script tests, cross-built and under qemu-user, in build-arm64/
	@tools/need-packages test arm64
	tools/test-arm64

bench: all ## Octane, libraries, modern-style programs and start-up, beside each peer; ARGS='...' goes to bench/run.js
	@tools/need-packages bench
	bench/run.js $(ARGS)

format: ## format the C files in place
	@tools/need-packages lint
	@clang-format -i $(C_FILES)

clean: ## remove all that was built or installed
	rm -rf build build-sanitize build-tsan build-arm64 node_modules

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 16

node_modules: package-lock.json
	@tools/need-packages lint
	npm ci --ignore-scripts
	touch $@
