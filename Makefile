# CMake does the work. Pass it settings as in: make CMAKE_FLAGS=-DTREADLE_CUDA=OFF
MAKEFLAGS += --no-print-directory
PREFIX = /usr/local
BUILD = cmake -S . -B build $(CMAKE_FLAGS) && cmake --build build --parallel $$(nproc) --target
.PHONY: all demo test bench install wheel deb clean

all:     ; $(BUILD) treadle_products
demo:    ; scripts/install.sh build && $(BUILD) treadle_command treadle-generate && scripts/demo.sh
test:    export OMP_WAIT_POLICY = passive
test:    ; scripts/install.sh test && $(BUILD) all && (cd build && ctest -j2 --output-on-failure) && build/venv/bin/python -m pytest -n2
bench:   ; $(BUILD) all && python3 bench/run.py $(ARGS)
install: ; cmake --install build --prefix $(PREFIX)
wheel deb: ; packaging/distribute.sh $@
clean:   ; rm -rf build build-deb build-wheel
