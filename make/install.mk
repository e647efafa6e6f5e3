# The programs find each other from where they are, so no installed path is compiled in.

.PHONY: install uninstall

rlibdir = $(exec_prefix)/lib/R/library
pkgconfigdir = $(libdir)/pkgconfig
completiondir = $(datarootdir)/bash-completion/completions

quote = '$(subst ','\'',$(1))'
staged = $(call quote,$(DESTDIR)$(1))
pkg_config_path = "$$(printf %s $(call quote,$(1)) | sed 's/[ "\#\\'\'']/\\&/g')"

define install_r_package
@rm -rf $(call staged,$(rlibdir)/rankfarm)
@cp -R lib/R/library/rankfarm $(call staged,$(rlibdir))
@chmod -R a+rX $(call staged,$(rlibdir)/rankfarm)
endef

R_ADVICE = $(call quote,  in R:        library(rankfarm, lib.loc = "$(rlibdir)")) \
           $(call quote,               or put this line in ~/.Renviron: R_LIBS="$(rlibdir)")

install: all
	@install -d $(foreach folder,bindir includedir pkgconfigdir completiondir rlibdir, \
		$(call staged,$($(folder)))) $(call staged,$(libdir)/rankfarm) $(call staged,$(mandir)/man1)
	@install $(PROGRAMS) $(call staged,$(libdir)/rankfarm)
	@ln -sfnr $(call staged,$(libdir)/rankfarm/rankfarm) $(call staged,$(bindir)/rankfarm)
	@install $(LIBRARY) $(call staged,$(libdir))
	@cp -Pf lib/$(SONAME) lib/librankfarm.so $(call staged,$(libdir))
	@install -m 644 $(srcdir)/farm/rankfarm.h $(call staged,$(includedir))
	@install -m 644 $(MANUAL) $(call staged,$(mandir)/man1)
	@install -m 644 $(COMPLETION) $(call staged,$(completiondir))
	@printf '%s\n' libdir=$(call pkg_config_path,$(libdir)) \
		includedir=$(call pkg_config_path,$(includedir)) 'mpicc=$(MPICC)' '' 'Name: rankfarm' \
		'Description: A task farm and an R interpreter for MPI programs' 'Version: $(VERSION)' \
		'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -Wl,-rpath,$${libdir} -lrankfarm' | \
		install -m 644 /dev/stdin $(call staged,$(pkgconfigdir)/rankfarm.pc)
	$(if $(R_PACKAGE),$(install_r_package))
	@printf '%s\n' 'Installed rankfarm $(VERSION). To use it:' \
		$(call quote,  in a shell:  export PATH="$(bindir):$$PATH") \
		$(if $(R_PACKAGE),$(R_ADVICE)) \
		$(call quote,  from C:      export PKG_CONFIG_PATH="$(pkgconfigdir)")

uninstall:
	rm -rf $(call staged,$(libdir)/rankfarm) $(call staged,$(rlibdir)/rankfarm)
	rm -f $(call staged,$(bindir)/rankfarm) $(call staged,$(includedir)/rankfarm.h) \
		$(foreach name,$(notdir $(LIBRARY)) $(SONAME) librankfarm.so,$(call staged,$(libdir)/$(name))) \
		$(call staged,$(pkgconfigdir)/rankfarm.pc) $(call staged,$(mandir)/man1/rankfarm.1) \
		$(call staged,$(completiondir)/rankfarm)
