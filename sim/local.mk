libcore_a_SOURCES += sim/result.c sim/result.h
libcore_a_SOURCES += sim/sim.c sim/sim.h

test_sources += tests/sim/advice.c

test_sources += tests/sim/banks.c
test_sources += tests/sim/causes.c
test_sources += tests/sim/clusters.c
test_sources += tests/sim/counters.c
test_sources += tests/sim/endless.c
test_sources += tests/sim/engine.c
test_sources += tests/sim/extremes.c
test_sources += tests/sim/keys.c
test_sources += tests/sim/l1.c tests/sim/registers.c
test_sources += tests/sim/memory.c
test_sources += tests/sim/sampling.c
test_sources += tests/sim/outputs.c
test_sources += tests/sim/sm.c
test_sources += tests/sim/structures.c
test_sources += tests/sim/timed.c tests/sim/timed.h
EXTRA_DIST += tests/sim/bank_patterns.txt

EXTRA_PROGRAMS += tests/fuzz/trace
tests_fuzz_trace_SOURCES = tests/fuzz/trace.c
tests_fuzz_trace_LDFLAGS = -fsanitize=fuzzer
