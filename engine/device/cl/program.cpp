#include "device/cl/program.h"

#include "base/platform/platform.h"
#include "compiler/clang/opencl_source.h"
#include "compiler/clang/opencl_types.h"
#include "compiler/source/compiler_log.h"
#include "device/cl/memory.h"

namespace gpulab::cl {
namespace {

/// PoCL renames built-in functions by macro, which also catches an argument called `length` or `step`.
constexpr std::string_view poclPrefix = "_cl_";

std::string asWritten(const std::string& name) {
    return name.substr(name.starts_with(poclPrefix) ? poclPrefix.size() : 0);
}

KernelArgument describeArgument(cl_kernel kernel, cl_uint index, const MappedSource& source) {
    const auto ask = api().clGetKernelArgInfo;
    KernelArgument argument{asWritten(query<std::string>(ask, kernel, index, CL_KERNEL_ARG_NAME)),
                            query<std::string>(ask, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    const bool pointer = argument.typeName.ends_with('*');
    if (pointer)
        argument.typeName = std::string(trim(argument.typeName.substr(0, argument.typeName.size() - 1)));
    argument.layout = layoutOfOpenClType(argument.typeName, source);
    const auto space =
        query<cl_kernel_arg_address_qualifier>(ask, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (kindOfOpenClImage(argument.typeName)) {
        const auto access =
            query<cl_kernel_arg_access_qualifier>(ask, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
        argument.kind = KernelArgument::Kind::Image;
        argument.reads = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        argument.writes = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        argument.kind = KernelArgument::Kind::Local;
    } else if (pointer) {
        const auto qualifiers =
            query<cl_kernel_arg_type_qualifier>(ask, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
        argument.kind = KernelArgument::Kind::Buffer;
        argument.writes = space != CL_KERNEL_ARG_ADDRESS_CONSTANT && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
        argument.reads =
            !argument.writes ||
            !isOnlyAssignedTo(argument.name,
                              query<std::string>(api().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                              source);
    } else if (!argument.layout || argument.layout->kind == Layout::Kind::Struct) {
        argument.kind = KernelArgument::Kind::Unsupported;
    }
    return argument;
}

/// Gives the status and the log.
std::pair<cl_int, std::string> compileText(const Device& owner, const std::string& text,
                                           const std::string& options, Handle<cl_program>& program) {
    // An empty text would be taken for one without a length.
    const char* start = text.empty() ? "\n" : text.c_str();
    cl_int status = CL_SUCCESS;
    program.reset(api().clCreateProgramWithSource(owner.context(), 1, &start, nullptr, &status));
    check(status, "reading the kernel");
    cl_device_id device = owner.id();
    {
        // Clang-based drivers print a count of their errors, beside the log.
        const platform::SilencedErrors silence;
        status = api().clBuildProgram(program.get(), 1, &device, ("-cl-kernel-arg-info " + options).c_str(),
                                      nullptr, nullptr);
    }
    return {status,
            query<std::string>(api().clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG)};
}

} // namespace

std::string compilerLog(const Device& device, const std::string& text) {
    Handle<cl_program> program;
    return compileText(device, text, "", program).second;
}

std::shared_ptr<Program> Program::build(Device& device, const MappedSource& source, bool guard,
                                        Diagnostics& diagnostics) {
    auto program = std::make_shared<Program>();
    std::vector<Location>& loops = program->loops;
    Diagnostics guarded;
    const MappedSource withGuard =
        guard ? withOpenClGuard(source, device.capabilities().macros, loops) : source;
    // The guard's text shifts columns, and may draw warnings of its own, so this log is not shown.
    if (loops.empty() || !program->compile(device, withGuard, "-w", guarded)) {
        if (!program->compile(device, source, "", diagnostics))
            return nullptr;
        if (!guarded.empty())
            diagnostics.push_back({Severity::Warning, loops[0],
                                   "this kernel runs without the loop guard, which does not compile here: " +
                                       guarded[0].message});
        loops.clear();
    }
    for (const std::string& name :
         split(query<std::string>(api().clGetProgramInfo, program->handle_.get(), CL_PROGRAM_KERNEL_NAMES),
               ';'))
        if (!name.empty())
            program->addEntry(device, name, source);
    return program;
}

bool Program::compile(const Device& device, const MappedSource& text, const std::string& options,
                      Diagnostics& diagnostics) {
    const auto [status, log] = compileText(device, text.text, options, handle_);
    diagnostics = parseClangLog(log, text);
    if (status != CL_SUCCESS && !hasErrors(diagnostics))
        diagnostics.insert(
            diagnostics.begin(),
            {Severity::Error,
             {text.file},
             fmt::format("the OpenCL compiler rejects the kernel, or found no room for its files: {}",
                         trim(log))});
    return status == CL_SUCCESS;
}

void Program::addEntry(const Device& device, const std::string& name, const MappedSource& source) {
    EntryPoint& entry = entries.emplace_back(EntryPoint{asWritten(name)});
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = api().clCreateKernel(handle_.get(), name.c_str(), &status);
    check(status, "making the kernel " + entry.name);
    kernels_[entry.name].reset(kernel);
    for (cl_uint i = 0; i < query<cl_uint>(api().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); ++i)
        if (KernelArgument argument = describeArgument(kernel, i, source);
            !argument.name.starts_with("gpulab_"))
            entry.arguments.push_back(std::move(argument));
        else
            entry.guarded = true;
    const auto ask = api().clGetKernelWorkGroupInfo;
    entry.requiredGroup =
        query<std::array<std::size_t, 3>>(ask, kernel, device.id(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    entry.ownLocalBytes = query<cl_ulong>(ask, kernel, device.id(), CL_KERNEL_LOCAL_MEM_SIZE);
}

cl_kernel Program::bind(const EntryPoint& entry, const Bindings& bindings, cl_mem guard) const {
    cl_kernel kernel = kernels_.at(entry.name).get();
    cl_uint next = 0;
    const auto add = [&](std::size_t size, const void* value) {
        check(api().clSetKernelArg(kernel, next++, size, value), "setting a kernel's argument");
    };
    const auto addMemory = [&](cl_mem memory) { add(sizeof(cl_mem), static_cast<const void*>(&memory)); };
    for (const KernelArgument& argument : entry.arguments) {
        if (const Bindings::Texture* texture = findNamed(bindings.textures, argument.name)) {
            addMemory(static_cast<const Memory&>(*texture->memory).get());
        } else if (const Bindings::Block* block = findNamed(bindings.blocks, argument.name)) {
            block->memory ? addMemory(static_cast<const Memory&>(*block->memory).get())
                          : add(block->localBytes, nullptr);
        } else {
            const Bindings::Uniform& value = *findNamed(bindings.uniforms, argument.name);
            std::string bytes = bytesOf(value);
            bytes.resize(argument.layout->size);
            add(bytes.size(), bytes.data());
        }
    }
    if (entry.guarded) {
        addMemory(guard);
        add(sizeof bindings.tag, &bindings.tag);
    }
    return kernel;
}

} // namespace gpulab::cl
