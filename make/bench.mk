# `make bench` needs an idle machine; docs/performance.md has the method.

SIMULATOR = $(addprefix obj/tests/sim/,simulator.o joined.o late_folder.o)
BENCH = PATH="$$PWD/bin:$$PATH" R_LIBS="$$PWD/lib/R/library$${R_LIBS:+:$$R_LIBS}" MPIEXEC='$(MPIEXEC)' \
        UCX_NET_DEVICES=lo OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo Rscript

.PHONY: bench bench-peers bench-fits bench-growth bench-shared bench-joined
bench:
	@$(MAKE) --no-print-directory bench-peers
	@$(MAKE) --no-print-directory bench-fits
	@$(MAKE) --no-print-directory bench-growth
	@$(MAKE) --no-print-directory bench-shared
	@$(MAKE) --no-print-directory bench-joined

bench-shared: all
	@$(BENCH) $(srcdir)/bench/shared.R

bench-joined: all
	@$(BENCH) $(srcdir)/bench/joined.R $(EARLIER)

bench-peers: all
	@$(BENCH) $(srcdir)/bench/peers.R $(srcdir)/bench $(WORKLOADS)
	@$(BENCH) $(srcdir)/bench/plot.R peers.png

bench-fits: all
	@$(BENCH) $(srcdir)/bench/fits.R $(srcdir)/bench

bench-growth: all scale
	@$(BENCH) $(srcdir)/bench/growth.R

scale: obj/bench/scale.o $(SIMULATOR) obj/libcore.a
	$(call show,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

unit/test_scheduler unit/test_open_runs unit/test_leases: $(SIMULATOR)
