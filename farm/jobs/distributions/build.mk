obj/farm/jobs/distributions/distributions.o: obj/farm/jobs/distributions/distributions.js.inc
