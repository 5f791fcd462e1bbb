libcore_a_SOURCES += sim/common/clock.h
libcore_a_SOURCES += sim/common/host.h
libcore_a_SOURCES += sim/common/host_times.h
libcore_a_SOURCES += sim/common/pool.h
libcore_a_SOURCES += sim/common/queues.c sim/common/queues.h
libcore_a_SOURCES += sim/common/policy.c sim/common/policy.h
