# SERIES is a folder of public series, which docs/models.md describes.

.PHONY: bench-models
bench: bench-models
bench-models: all
	@$(if $(SERIES),$(BENCH) $(srcdir)/bench/models/compare.R $(srcdir)/bench/models '$(SERIES)' $(MOST),\
	    echo 'The models are left out: name a folder of series with SERIES=, as docs/models.md says.')
