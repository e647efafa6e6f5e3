# The interpreter's R code is compiled here, or R's JIT would compile it in every interpreter.
R_CODE = $(sort $(wildcard $(srcdir)/workers/r/*.R))
R_COMPILE = code <- as.call(c(quote(`{`), parse("$@.R"))); \
            invisible(writeBin(serialize(compiler::compile(code, new.env(parent = baseenv()), \
                list(suppressAll = TRUE, optimize = 3)), NULL), "$@.bin"))

obj/workers/r/main.o: obj/workers/r/code.inc
obj/workers/r/code.inc: $(R_CODE)
	@mkdir -p $(@D) && cat $^ >$@.R
	@'$(R)' --vanilla --no-echo -e '$(R_COMPILE)'
	$(call show,EMBED) cat $@.bin | $(BYTES) >$@
