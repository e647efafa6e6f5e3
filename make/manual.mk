# The program writes these from its table of options.

MANUAL = share/man/man1/rankfarm.1
COMPLETION = share/bash-completion/completions/rankfarm
all: $(MANUAL) $(COMPLETION)

$(MANUAL): FORMAT = man
$(COMPLETION): FORMAT = bash
$(MANUAL) $(COMPLETION): lib/rankfarm/rankfarm
	@mkdir -p $(@D)
	$(call show,WRITE) $< manual $(FORMAT) >$@

obj/farm/cli/manual.o: obj/farm/cli/manual.roff.inc
obj/farm/cli/completion.o: obj/farm/cli/completion.bash.inc
