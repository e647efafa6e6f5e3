obj/farm/report/report.o: $(addprefix obj/farm/report/,page.css.inc draw.js.inc page.js.inc)
