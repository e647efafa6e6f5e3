obj/farm/jobs/forecast/report/forecasts.o: obj/farm/jobs/forecast/report/series.js.inc
