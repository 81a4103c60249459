# What `make fuzz` runs: the library once more, by clang, with a program for each test/fuzz/NAME.c.
# PLAIN is the ordinary build, whose images it borrows.

FUZZ ?= $(basename $(notdir $(wildcard test/fuzz/*.c)))
FUZZ_SECONDS ?= 30
FUZZ_CC ?= clang

override CC := $(FUZZ_CC)
override CXX := $(FUZZ_CC)
override CFLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=address,undefined,fuzzer-no-link
override SANITIZE :=

include Makefile

fuzzers := $(addprefix $(BUILD)/targets/,$(FUZZ))

.PHONY: run-fuzzers
run-fuzzers: $(fuzzers)
	@mkdir -p $(BUILD)/share
	@ln -sfnr $(PLAIN)/share/gaoku $(BUILD)/share/gaoku
	@test/fuzz/run.sh $(BUILD) $(FUZZ_SECONDS) $(FUZZ)

# damage.h stands between these and their images.
$(BUILD)/targets/image-%: LDFLAGS += -Wl,--wrap=image_open_shared,--wrap=image_unpack

$(BUILD)/targets/%: $(BUILD)/obj/test/fuzz/%.o $(library)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) -fsanitize=fuzzer
