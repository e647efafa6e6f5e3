# The source tarball, and the R tarball, which carries the first in place of its links to
# the sources.

.PHONY: dist source-tarball r-tarball check-r

SOURCE_TARBALL = rankfarm-$(VERSION).tar.gz
R_TARBALL = rankfarm_$(VERSION).tar.gz
DISTRIBUTED = .ci .clang-format .clang-tidy .gitignore .lintr COPYING Makefile.in README.md bench \
              config.h.in configure configure.ac conda docs examples farm make tests workers

dist: source-tarball r-tarball

source-tarball:
	tar czf $(SOURCE_TARBALL) -C $(srcdir) --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude='*.o' --exclude='*.so' --transform='s,^,rankfarm-$(VERSION)/,S' \
		$(notdir $(wildcard $(DISTRIBUTED:%=$(srcdir)/%)))

r-tarball: source-tarball
	@rm -rf obj/dist && mkdir -p obj/dist && cp -R $(srcdir)/farm/rpackage obj/dist/rankfarm
	@rm -r obj/dist/rankfarm/tools/source && cp $(SOURCE_TARBALL) obj/dist/rankfarm/tools/source.tar.gz
	cd obj/dist && MAKEFLAGS= '$(R)' CMD build rankfarm >/dev/null && mv $(R_TARBALL) ../..

# A note fails it too. The checks that need the network are off. R_CHECK takes further options.
# The package carries the farm's programs, so it may take 10 MB where R allows 5.
check-r: export _R_CHECK_PKG_SIZES_THRESHOLD_ = 10
check-r: r-tarball
	MAKEFLAGS=-j2 MPICC='$(MPICC)' R_PROFILE_USER="$$(realpath $(srcdir)/make/offline.R)" \
		'$(R)' CMD check --no-manual $(R_CHECK) -o obj/dist $(R_TARBALL)
	@grep -qx 'Status: OK' obj/dist/rankfarm.Rcheck/00check.log
