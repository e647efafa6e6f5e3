obj/farm/report/report.o: $(patsubst $(srcdir)/%,obj/%.inc,$(wildcard $(srcdir)/farm/report/*.css $(srcdir)/farm/report/*.js))
