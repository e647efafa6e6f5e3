# librankfarm. Every object hides its names, except those that rankfarm.h declares.

# Raise the number when rankfarm.h changes so that programs must be compiled again.
SONAME = librankfarm.so.0
LIBRARY = lib/librankfarm.so.$(VERSION)
all: $(LIBRARY)

# From the archive it takes only what it calls, and so not the launcher, which exits and prints.
$(LIBRARY): $(call objects,farm/engine) obj/farm/launch/transport.o obj/libcore.a
	@mkdir -p $(@D)
	$(call show,LINK) $(MPICC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,-z,defs \
		$(MPI_LDFLAGS) -o $@ $^ $(LIBS)
	@ln -sf $(@F) lib/$(SONAME) && ln -sf $(SONAME) lib/librankfarm.so
