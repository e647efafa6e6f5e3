# Checks that are too slow for every CI run; docs/transport.md has their results.

.PHONY: check-verbs check-starts check-nfs

# UCX_PREFIXES names other installations of UCX to try after the build's own.
check-verbs: programs
	$(srcdir)/tests/check-verbs . $(UCX_PREFIXES)

check-starts: programs
	$(srcdir)/tests/check-starts .

check-nfs: all
	PATH="$$PWD/bin:$$PATH" $(srcdir)/tests/check-nfs
