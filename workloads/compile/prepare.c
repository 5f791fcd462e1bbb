#include "workloads/compile/prepare.h"

#include "base/input.h"
#include "base/output.h"
#include "base/units.h"
#include "isa/pages.h"
#include "workloads/npy.h"

static bool is_passed(const Workload *workload, unsigned buffer)
{
    for (unsigned i = 0; i < workload->launches->len; i++) {
        const GArray *references = workload_launch(workload, i)->references;
        for (unsigned k = 0; k < references->len; k++) {
            const Reference *passed = &g_array_index(references, Reference, k);
            if ((passed->is_map ? workload_map(workload, passed->map)->start : passed->place)
                    .buffer == buffer)
                return true;
        }
    }
    return false;
}

/* The system ends a process that touches too much without a word, so all that might be is counted.
 */
static bool check_host_memory(const Workload *workload, GError **error)
{
    const double host = (double)host_memory_bytes();
    double total = (double)workload_buffer_bytes(workload);
    for (unsigned i = 0; total > host && i < workload->buffers->len; i++)
        total -= is_passed(workload, i) ? 0 : (double)buffer_size(workload_buffer(workload, i));
    return total <= host ||
           fail_input(error, "%s: the buffers take %s, but this computer has %s of memory",
                      workload->path, units_format(total, QUANTITY_BYTES).text,
                      units_format(host, QUANTITY_BYTES).text);
}

static void fill_buffer(const void *buffer, void *bytes, uint64_t offset, uint64_t size)
{
    buffer_fill_piece(buffer, bytes, offset, size);
}

static bool place_buffer(Prepared *prepared, unsigned index, GError **error)
{
    const Buffer *buffer = workload_buffer(prepared->workload, index);
    uint64_t *address = &prepared->addresses[index], size;
    if (buffer->symbol) {
        if (!device_module_variable(prepared->module, buffer->symbol, address, &size))
            return fail_input(error, "%s: the variable %s is declared but not defined",
                              prepared->workload->path, buffer->symbol);
        memset(prepared_bytes(prepared, index), 0, buffer_size(buffer));
        buffer_fill(buffer, prepared_bytes(prepared, index));
    } else {
        const Allocation *allocation = device_memory_reserve(
            prepared->memory, buffer->name, buffer_size(buffer), fill_buffer, buffer, error);
        if (!allocation)
            return false;
        *address = allocation->address;
    }
    return true;
}

static uint8_t *encode_maps(const Prepared *prepared)
{
    const Workload *workload = prepared->workload;
    uint8_t *bytes = g_malloc0_n(workload->maps->len + 1, TENSOR_MAP_BYTES);
    for (size_t i = 0; i < workload->maps->len; i++) {
        const WorkloadMap *named = workload_map(workload, i);
        TensorMap map = named->map;
        map.address = prepared->addresses[named->start.buffer] + named->start.offset;
        tensor_map_store(&map, bytes + i * TENSOR_MAP_BYTES);
    }
    return bytes;
}

static uint32_t register_count(const WorkloadLaunch *launch, const DeviceKernel *kernel)
{
    if (!launch->registers)
        return kernel->registers;
    return launch->max_registers ? MIN(launch->registers, launch->max_registers)
                                 : launch->registers;
}

static bool prepare_launches(Prepared *prepared, GError **error)
{
    const Workload *workload = prepared->workload;
    g_autofree uint8_t *maps = encode_maps(prepared);
    for (unsigned i = 0; i < prepared->launch_count; i++) {
        const WorkloadLaunch *launch = workload_launch(workload, i);
        const KernelRequest request = {launch->kernel->name, launch->max_registers,
                                       .estimates = launch->estimate};
        const DeviceKernel *kernel = device_module_kernel(prepared->module, &request, error);
        if (!kernel)
            return false;
        g_autofree uint8_t *parameters = launch_parameters(launch, prepared->addresses, maps);
        prepared->launches[i] = (Launch){
            .name = launch->name,
            .code = kernel->code,
            .memory = prepared->memory,
            .grid = launch->grid,
            .block = launch->block,
            .cluster = launch->cluster,
            .dynamic_shared = launch->dynamic_shared,
            .prefers_carve_out = launch->prefers_carve_out,
            .carve_out_percent = launch->carve_out_percent,
            .registers = register_count(launch, kernel),
            .parameters = device_kernel_parameters(kernel, parameters),
        };
    }
    return true;
}

Prepared *workload_prepare(const Workload *workload, const ModuleOptions *options, GError **error)
{
    if (!check_host_memory(workload, error))
        return NULL;
    g_autoptr(Prepared) prepared = g_new0(Prepared, 1);
    prepared->workload = workload;
    prepared->memory = device_memory_new();
    prepared->addresses = g_new0(uint64_t, workload->buffers->len + 1);
    prepared->launch_count = workload->launches->len;
    prepared->launches = g_new0(Launch, prepared->launch_count);
    const ModuleSource source = {workload->module, workload->ptx, .cubin = workload->cubin,
                                 .hip = workload->hip, .why_no_hip = workload->why_projected};
    prepared->module = device_module_new(&source, prepared->memory, options, error);
    if (!prepared->module)
        return NULL;
    for (unsigned i = 0; i < workload->buffers->len; i++)
        if (!place_buffer(prepared, i, error))
            return NULL;
    return prepare_launches(prepared, error) ? g_steal_pointer(&prepared) : NULL;
}

void prepared_free(Prepared *prepared)
{
    if (!prepared)
        return;
    for (unsigned i = 0; i < prepared->launch_count; i++)
        g_free((void *)prepared->launches[i].parameters);
    g_free(prepared->launches);
    g_free(prepared->addresses);
    device_module_free(prepared->module);
    device_memory_free(prepared->memory);
    g_free(prepared);
}

uint8_t *prepared_bytes(const Prepared *prepared, unsigned buffer)
{
    uint64_t address = prepared->addresses[buffer];
    const Allocation *allocation = device_memory_find(prepared->memory, address);
    return allocation->bytes + (address - allocation->address);
}

bool prepared_dump(const Prepared *prepared, unsigned index, const char *path, GError **error)
{
    const Buffer *buffer = workload_buffer(prepared->workload, index);
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    if (has_extension(path, ".npy")) {
        g_autoptr(GBytes) header = npy_header(buffer->type, buffer->count);
        fwrite(g_bytes_get_data(header, NULL), 1, g_bytes_get_size(header), output->stream);
    }
    fwrite(prepared_bytes(prepared, index), 1, buffer_size(buffer), output->stream);
    return output_commit(output, error);
}
