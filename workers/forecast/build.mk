PROGRAMS += lib/rankfarm/rankfarm-forecast

lib/rankfarm/rankfarm-forecast: $(call objects,workers/forecast) obj/libcore.a
	@mkdir -p $(@D)
	$(call show,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
