# make            builds the programs into build/bin, and installs nothing
# make demo       runs the whole job on a sample, or on NEWS=FILE
# make install    installs in PREFIX, under DESTDIR if given; make uninstall undoes it
# make deb        builds a Debian package in build/deb
# make test       runs the tests, or only TESTS=test/FOLDER/NAME.bats
# make lint       runs the linters; make format mends the layout
# make bench      measures speed and accuracy on DATA=DIR; see docs/performance.md
# make drill      kills servers and pipelines at random; see docs/operations.md
# make fuzz       feeds the parsers random input, or only FUZZ='NAME...', for FUZZ_SECONDS each
# make distcheck  tries the package and the checkout in a bare Debian 12 and 13; see docs/architecture.md
# Most of them begin by installing the Debian packages that they lack.

VERSION := 0.1.0
JIEBA ?= /usr/lib/python3/dist-packages/jieba
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
# How far clang's analyzer follows each function. Its own default, 225000, takes five times as long.
ANALYZER_STEPS ?= 20000

# SANITIZE=1 makes a second build, under ASan and UBSan.
ifdef SANITIZE
BUILD ?= build/sanitize
override CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif
BUILD ?= build

LIBRARIES := glib-2.0 sqlite3 libcjson libxml-2.0 zlib minizip icu-i18n icu-uc libcurl mysqlclient hiredis \
	libmicrohttpd libsodium libzstd
# Asked for when first used, which may be after the packages were installed.
includes = $(eval includes := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(includes)
libs = $(eval libs := $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lstdc++ -lm)$(libs)

LANGUAGE = -std=gnu11 -D_GNU_SOURCE -DGAOKU_VERSION='"$(VERSION)"' -Iinclude $(includes)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
# The entity tagger must round alike on every processor, so nothing is fused behind its back.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -ffp-contract=off -ffunction-sections $(CPPFLAGS) $(CFLAGS)
# Only the wrapper of hnswlib is C++.
CXX_LANGUAGE = $(patsubst -std=gnu11,-std=gnu++17,$(LANGUAGE))
COMPILE_CXX = $(CXX) $(CXX_LANGUAGE) $(filter-out %-prototypes,$(WARNINGS)) -ffp-contract=off \
	-ffunction-sections $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections,--as-needed -o $@ $^ $(libs)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
library_sources := $(sort $(wildcard lib/*/*.c lib/*/*.cc lib/*/*/*.c))
other_sources := $(wildcard cmd/*.c cmd/*/*.c tools/*.c test/unit/*.c test/bench/*.c test/fuzz/*.c)
sources := $(library_sources) $(other_sources)
headers := $(wildcard include/gaoku/*/*.h lib/*/*.h lib/*/*/*.h cmd/*/*.h tools/*.h test/*/*.h)
scripts := .ci/run $(wildcard scripts/*.sh pipelines/*.sh share/*.bash test/*/*.bash test/*/*.bats test/*/*.sh)

library := $(BUILD)/libgaoku.a
programs := $(addprefix $(BUILD)/bin/,$(basename $(notdir $(wildcard cmd/*))))
unit_tests := $(patsubst test/unit/%.c,$(BUILD)/unit/%,$(wildcard test/unit/*.c))
bench_tools := $(patsubst test/bench/%.c,$(BUILD)/bench/%,$(wildcard test/bench/*.c))
share := $(BUILD)/share/gaoku
images := $(patsubst tools/image-%.c,$(share)/%.img,$(wildcard tools/image-*.c))
# The manual pages lie as they do once installed, which is where gaoku help looks for them.
manuals := $(foreach page,$(wildcard man/*),$(BUILD)/share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))

parallel := --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all unit demo install uninstall deb distcheck test bench drill fuzz lint lint-all format clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(programs) $(images) $(manuals)
unit: $(unit_tests)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.o: %.cc Makefile
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(COMPILE_CXX) -MMD -MP -c -o $@ $<

# The assembler includes them, which -MMD does not see.
$(BUILD)/obj/lib/store/opensearch/mapping.o: $(wildcard share/mappings/*)
$(BUILD)/obj/lib/hotwords/learn/alias_suggestions.o: share/words/countries.txt
$(BUILD)/obj/lib/headline/vocabulary.o: share/words/names.txt share/words/headlines.txt
$(BUILD)/obj/lib/headline/similarity.o: share/models/filing.txt
$(BUILD)/obj/lib/nlp/title_names.o: share/words/titles.txt
$(BUILD)/obj/lib/hotwords/news_words.o: share/words/credits.txt share/words/stock.txt
$(BUILD)/obj/lib/report/report.o: share/report/style.css
$(BUILD)/obj/lib/report/docx_package.o: share/report/docx-styles.xml
$(BUILD)/obj/lib/stories/vocabulary.o: share/stories/words.txt
$(BUILD)/obj/lib/article/page/patterns.o: share/pages/patterns.txt
$(call objects,$(wildcard lib/reputation/*.c)): $(wildcard share/reputation/*)

$(BUILD)/fold.c: $(BUILD)/obj/tools/mkfold.o
	@echo "  MAKE  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $(BUILD)/mkfold $< $(libs)
	@$(BUILD)/mkfold >$@

$(BUILD)/fold.o: $(BUILD)/fold.c
	@$(COMPILE) -c -o $@ $<

# ld refuses a name that two files define, of which an archive would silently offer the first.
$(library): $(call objects,$(library_sources)) $(BUILD)/fold.o
	@$(LD) -r -S -o /dev/null $^
	@rm -f $@
	@$(AR) qcs $@ $^

# A program starts sooner if it loads only the libraries that it calls. ld chooses the libraries
# before it drops unused functions, so a partial link drops those first. Only libc reads the
# variable argp_program_version, which must therefore be kept by name.
$(BUILD)/obj/bin/%.o: $$(call objects,$$(wildcard cmd/$$*.c cmd/$$*/*.c)) $(library)
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib -Wl,--gc-sections,--entry=main,--undefined=argp_program_version -o $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/bin/%.o
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK)

$(BUILD)/unit/%: $(BUILD)/obj/test/unit/%.o $(library)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/bench/%: $(BUILD)/obj/test/bench/%.o $(library)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/tools/%: $(BUILD)/obj/tools/%.o $(library)
	@mkdir -p $(@D)
	@$(LINK)

# tools/image-NAME.c compiles NAME.img from jieba's data and the lists in share/.
$(share)/%.img: $(BUILD)/tools/image-% $(wildcard share/words/*)
	@mkdir -p $(@D)
	@echo "  MAKE  $@"
	@env -i GAOKU_HOME=$(BUILD)/no-home $< $(JIEBA) share/words $@

$(manuals): man/$$(@F)
	@install -D -m 644 $< $@

demo:
	@scripts/packages.sh build
	@$(MAKE) $(parallel) -s all
	@rm -rf $(BUILD)/demo
	@scripts/demo.sh $(BUILD)/bin $(BUILD)/demo $(if $(NEWS),"$$NEWS")

export PREFIX DESTDIR UNITDIR

install:
	@scripts/packages.sh build
	@$(MAKE) $(parallel) -s all
	@scripts/install.sh install $(BUILD)

uninstall:
	@scripts/install.sh uninstall

deb:
	@scripts/packages.sh build deb
	@scripts/deb.sh $(BUILD)/deb $(VERSION)

distcheck: deb
	@scripts/packages.sh distcheck
	@test/release/check.sh $(BUILD)/deb/gaoku_*.deb $(CHECK)

test:
	@scripts/packages.sh build test
	@$(MAKE) $(parallel) -s all unit
	@scripts/test.sh $(BUILD) $(TESTS)

bench:
	$(if $(DATA),,$(error name the folder of news and gold sets with DATA=DIR; see docs/performance.md))
	@scripts/packages.sh build test bench
	@$(MAKE) $(parallel) -s all $(bench_tools)
	@test/bench/run.sh $(BUILD) "$(DATA)" $(BENCH)

drill:
	@scripts/packages.sh build test
	@$(MAKE) $(parallel) -s all
	@python3 test/drill/main.py $(BUILD) $(DRILL)

fuzz:
	@scripts/packages.sh build fuzz
	@$(MAKE) $(parallel) -s all
	@$(MAKE) $(parallel) -s -f test/fuzz/fuzz.mk BUILD=$(BUILD)/fuzz PLAIN=$(BUILD) run-fuzzers

lint:
	@scripts/packages.sh build lint
	@$(MAKE) $(parallel) -k lint-all

lint-all: $(patsubst %,$(BUILD)/lint/%.ok,$(basename $(sources)))
	@clang-format --dry-run --Werror $(sources) $(headers)
	@scripts/check-layers.sh
	@shellcheck --external-sources --source-path=SCRIPTDIR $(scripts)
	@mandoc -T lint -W warning man/*
	@/usr/bin/flake8 --max-line-length 100 test

TIDY = clang-tidy --quiet $(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS))

$(BUILD)/lint/%.ok: %.c $(headers) .clang-tidy
	@mkdir -p $(@D)
	@echo "  LINT  $<"
	@$(COMPILE) -g0 -Werror -S -o /dev/null $<
	@$(TIDY) $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

$(BUILD)/lint/%.ok: %.cc $(headers) .clang-tidy
	@mkdir -p $(@D)
	@echo "  LINT  $<"
	@$(COMPILE_CXX) -g0 -Werror -S -o /dev/null $<
	@$(TIDY) $< -- $(CXX_LANGUAGE) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

format:
	clang-format -i $(sources) $(headers)

clean:
	rm -rf build

-include $(patsubst %.o,%.d,$(call objects,$(sources)))
