CLI += $(call objects,farm/doctor)

obj/farm/doctor/examine.o: obj/farm/doctor/examine.R.inc
