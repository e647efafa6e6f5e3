# The R package is installed from a copy that has been given its parts: the core library with its
# headers and flags, and the programs. The package's own configure asks for the same parts.

.PHONY: r-parts

R_SOURCES := $(shell find $(srcdir)/farm -path '*/farm/rpackage/*' ! -type l)
R_PARTS = obj/libcore.a $(PROGRAMS)
R_PACKAGE = lib/R/library/rankfarm/DESCRIPTION
all: $(R_PACKAGE)

define add_r_parts
@mkdir -p $(1)/core $(1)/inst/bin
@(cd $(srcdir) && find farm workers -name '*.h' | tar cf - -T -) | tar xf - -C $(1)/core
@cp obj/libcore.a $(1)/core && cp $(PROGRAMS) $(1)/inst/bin
@printf '%s\n' $(call quote,CORE_CPPFLAGS = $(CPPFLAGS)) $(call quote,CORE_LDFLAGS = $(LDFLAGS)) \
	>$(1)/core/flags.mk
endef

r-parts: $(R_PARTS)
	$(call add_r_parts,$(PACKAGE_FOLDER))

$(R_PACKAGE): $(R_SOURCES) $(R_PARTS)
	@'$(R)' --no-echo --no-restore -e 'quit(status = !nzchar(system.file(package = "globals")))' || { \
		echo 'The R package needs the R package globals (r-cran-globals, r-globals). Install it'; \
		echo 'with install.packages("globals"), or build all the rest with: make R_PACKAGE='; exit 1; }
	@rm -rf obj/rpackage lib/R/library/00LOCK-* && mkdir -p lib/R/library
	@cp -R $(srcdir)/farm/rpackage obj/rpackage && rm -f obj/rpackage/src/*.o
	$(call add_r_parts,obj/rpackage)
	$(call show,R) MAKEFLAGS= PATH="$$PATH:$$(dirname '$(R)')" \
		'$(R)' CMD INSTALL --no-configure -l lib/R/library obj/rpackage \
		>obj/rpackage.log 2>&1 || { cat obj/rpackage.log; exit 1; }
