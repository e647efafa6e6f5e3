SIMULATOR = obj/tests/sim/simulator.o

unit/test_scheduler: $(SIMULATOR)
