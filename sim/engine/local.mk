libcore_a_SOURCES += sim/engine/cluster.c sim/engine/cluster.h
libcore_a_SOURCES += sim/engine/collect.c sim/engine/collect.h sim/engine/crossbar.c sim/engine/crossbar.h
libcore_a_SOURCES += sim/engine/dispatcher.c sim/engine/dispatcher.h
libcore_a_SOURCES += sim/engine/engine.c sim/engine/engine.h
libcore_a_SOURCES += sim/engine/thread_pool.c sim/engine/thread_pool.h
libcore_a_SOURCES += sim/engine/totals.c sim/engine/totals.h
libcore_a_SOURCES += sim/engine/watchdog.c sim/engine/watchdog.h
