# The compilers' checks, which .ci/run calls.

.PHONY: warnings tidy fuzzers

CHECKED := $(patsubst $(srcdir)/%,%,$(sort $(shell find $(addprefix $(srcdir)/,farm workers tests \
               bench examples) -name '*.c' 2>/dev/null)))
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))
CHECK_FLAGS = $(LANGUAGE) $(MPI_INCLUDES) $(R_CPPFLAGS) $(CPPFLAGS)

warnings: $(patsubst %,warnings/%,$(filter-out tests/%,$(CHECKED)))
tidy: $(CHECKED:%=tidy/%)
fuzzers: $(patsubst tests/%.c,obj/%,$(filter tests/fuzz/%,$(CHECKED)))

# These two make no file. They follow the programs, for the generated includes.
warnings/%: programs
	@$(CC) $(CHECK_FLAGS) $(WARNINGS) -Werror -O2 -S -o /dev/null $(srcdir)/$*

tidy/%: programs
	@clang-tidy --quiet $(srcdir)/$* -- $(CHECK_FLAGS) 2>/dev/null || { echo 'in $*'; exit 1; }

# Needs CC=clang, and -fsanitize=fuzzer-no-link in CFLAGS.
obj/fuzz/%: obj/tests/fuzz/%.o obj/libcore.a
	@mkdir -p $(@D)
	$(call show,LINK) $(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
