# A supervisor looks for its keeper and its guest beside its own program.

unit/test_supervisor: | unit/scripted-guest unit/rankfarm-keeper

unit/scripted-guest: obj/tests/unit/scripted_guest.o obj/libcore.a
	@mkdir -p $(@D)
	$(call show,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

unit/rankfarm-keeper: lib/rankfarm/rankfarm-keeper
	@mkdir -p $(@D)
	@ln -sf ../$< $@
