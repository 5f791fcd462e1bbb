#include "sim/sm/write_queue.h"

static void let_go(WriteQueue *queue, const Port *port, Cycle now)
{
    for (; queue->head != queue->tail; queue->head++) {
        const QueuedWrite *oldest = &queue->writes[queue->head % MOST_QUEUED_WRITES];
        const Tick leaves = later(queue->link_free, oldest->ready * TICKS_PER_CYCLE);
        if (leaves > now * TICKS_PER_CYCLE)
            return;
        queue->link_free =
            leaves + link_write_time(&port->costs, sector_count(oldest->sectors), true);
    }
}

static QueuedWrite *find(WriteQueue *queue, uint32_t line)
{
    /* Most stores find none, which a loop of a fixed length tells in a few vector instructions. */
    uint32_t matches = 0;
    for (unsigned i = 0; i < MOST_QUEUED_WRITES; i++)
        matches += queue->lines[i] == line;
    for (uint32_t at = queue->tail; matches && at-- != queue->head;)
        if (queue->lines[at % MOST_QUEUED_WRITES] == line)
            return &queue->writes[at % MOST_QUEUED_WRITES];
    return NULL;
}

Cycle write_queue_add(WriteQueue *queue, Port *port, const Arch *arch, Request request, Cycle now,
                      Cycle written)
{
    let_go(queue, port, now);
    const Cycle ready = written + arch->link_write_hold;
    QueuedWrite *earlier = find(queue, request.line);
    if (earlier) {
        request.held = earlier->sectors;
        port_add_to_write(port, earlier->serial, request, now);
        earlier->sectors |= request.sectors;
        earlier->ready = later(earlier->ready, ready);
        return 0;
    }
    const uint32_t serial = port_send(port, request, now, &port->writes);
    /* How far L2 is behind shows in its latest answer. */
    const Cycle taken = later(port->last_written, arch->l2_latency) - arch->l2_latency;
    const Cycle sent = port_request(port, serial)->sent;
    const uint32_t at = queue->tail++ % MOST_QUEUED_WRITES;
    queue->lines[at] = request.line;
    queue->writes[at] =
        (QueuedWrite){later(ready, later(sent, taken)), sent, serial, request.sectors};
    if (queue->tail - queue->head <= arch->link_merge_writes)
        return 0;
    return queue->writes[queue->head++ % MOST_QUEUED_WRITES].sent;
}
