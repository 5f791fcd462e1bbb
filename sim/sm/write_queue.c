#include "sim/sm/write_queue.h"

#include "sim/memory/hash.h"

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

/* `position` is that of the newest with the line's hash. One that has left may lead to any other.
 */
static QueuedWrite *find(WriteQueue *queue, uint8_t position, uint32_t line)
{
    for (unsigned end = queue->tail - queue->head; (uint8_t)(position - queue->head) < end;) {
        QueuedWrite *write = &queue->writes[position % MOST_QUEUED_WRITES];
        if (write->line == line)
            return write;
        end = (uint8_t)(position - queue->head);
        position = write->older;
    }
    return NULL;
}

Cycle write_queue_add(WriteQueue *queue, Port *port, const Arch *arch, LineUse use, Cycle now,
                      Cycle written)
{
    let_go(queue, port, now);
    const Cycle ready = written + arch->link_write_hold;
    uint8_t *newest = &queue->newest[scale_below(use.line * 0x9E3779B1U, WRITE_HASHES)];
    QueuedWrite *earlier = find(queue, *newest, use.line);
    if (earlier) {
        port_add_to_write(port, earlier->serial, use, earlier->sectors, now);
        earlier->sectors |= line_sectors(&use);
        earlier->ready = later(earlier->ready, ready);
        return 0;
    }
    const uint32_t serial = port->requests.tail;
    const Request *request = port_send_write(port, use, now);
    /* How far L2 is behind shows in its latest answer. */
    const Cycle taken = later(port->last_written, arch->l2_latency) - arch->l2_latency;
    queue->writes[queue->tail % MOST_QUEUED_WRITES] =
        (QueuedWrite){later(ready, later(request->sent, taken)),
                      request->sent,
                      serial,
                      use.line,
                      request->sectors,
                      *newest};
    *newest = queue->tail++;
    if (queue->tail - queue->head <= arch->link_merge_writes)
        return 0;
    return queue->writes[queue->head++ % MOST_QUEUED_WRITES].sent;
}
