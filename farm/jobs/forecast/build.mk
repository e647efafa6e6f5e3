obj/farm/jobs/forecast/report/forecasts.o: $(patsubst $(srcdir)/%,obj/%.inc,$(wildcard $(srcdir)/farm/jobs/forecast/report/*.js))
