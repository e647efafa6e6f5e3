# `make bench-arima` builds what bench/arima/compare.R needs.

.PHONY: bench-arima
bench-arima: all obj/bench/arima/time-fits

obj/bench/arima/time-fits: obj/bench/arima/time_fits.o obj/libcore.a
	$(call show,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm
