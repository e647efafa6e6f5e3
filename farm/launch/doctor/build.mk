obj/farm/launch/doctor/examine.o: obj/farm/launch/doctor/examine.R.inc
