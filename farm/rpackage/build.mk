# The R package is staged in obj/rpackage with what it needs: the core library, its headers and
# the programs.

R_PACKAGE = lib/R/library/rankfarm/DESCRIPTION
all: $(R_PACKAGE)

$(R_PACKAGE): $(shell find $(srcdir)/farm/rpackage -type f) obj/libcore.a | programs
	@rm -rf obj/rpackage && mkdir -p obj lib/R/library lib/rankfarm
	@cp -R $(srcdir)/farm/rpackage obj/rpackage && mkdir -p obj/rpackage/core obj/rpackage/inst
	@(cd $(srcdir) && tar cf - farm/*/*.h workers/*/*.h) | tar xf - -C obj/rpackage/core
	@cp obj/libcore.a obj/rpackage/core && cp -R lib/rankfarm obj/rpackage/inst/bin
	$(call show,R) MAKEFLAGS= '$(R)' CMD INSTALL -l lib/R/library obj/rpackage >obj/rpackage.log 2>&1 || \
		{ cat obj/rpackage.log; exit 1; }
