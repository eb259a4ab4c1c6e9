#include "device/cl/program.h"

#include "base/platform/platform.h"
#include "compiler/clang/opencl_source.h"
#include "compiler/clang/opencl_types.h"
#include "compiler/source/compiler_log.h"

namespace gpulab::cl {
namespace {

/// PoCL renames built-in functions by macro, which also catches an argument called `length` or `step`.
constexpr std::string_view poclPrefix = "_cl_";

std::string asWritten(const std::string& name) {
    return name.substr(name.starts_with(poclPrefix) ? poclPrefix.size() : 0);
}

Argument describeArgument(cl_kernel kernel, cl_uint index, const MappedSource& source) {
    const auto ask = api().clGetKernelArgInfo;
    Argument argument{asWritten(query<std::string>(ask, kernel, index, CL_KERNEL_ARG_NAME)),
                      query<std::string>(ask, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    const bool pointer = argument.typeName.ends_with('*');
    if (pointer)
        argument.typeName = std::string(trim(argument.typeName.substr(0, argument.typeName.size() - 1)));
    argument.layout = layoutOfOpenClType(argument.typeName, source);
    const auto space =
        query<cl_kernel_arg_address_qualifier>(ask, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (isOneOf(argument.typeName, {"image2d_t", "image2d_array_t"})) {
        const auto access =
            query<cl_kernel_arg_access_qualifier>(ask, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
        argument.kind = Argument::Kind::Image;
        argument.reads = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        argument.writes = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        argument.kind = Argument::Kind::Local;
    } else if (pointer) {
        const auto qualifiers =
            query<cl_kernel_arg_type_qualifier>(ask, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
        argument.kind = Argument::Kind::Buffer;
        argument.writes = space != CL_KERNEL_ARG_ADDRESS_CONSTANT && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
        argument.reads =
            !argument.writes ||
            !isOnlyAssignedTo(argument.name,
                              query<std::string>(api().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                              source);
    } else if (!argument.layout || argument.layout->kind == Layout::Kind::Struct) {
        argument.kind = Argument::Kind::Unsupported;
    }
    return argument;
}

/// Gives the status and the log.
std::pair<cl_int, std::string> compile(const Queue& queue, const std::string& text,
                                       const std::string& options, Handle<cl_program>& program) {
    // An empty text would be taken for one without a length.
    const char* start = text.empty() ? "\n" : text.c_str();
    cl_int status = CL_SUCCESS;
    program.reset(api().clCreateProgramWithSource(queue.context(), 1, &start, nullptr, &status));
    check(status, "reading the kernel");
    cl_device_id device = queue.device();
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

const std::string& Queue::compilerLog(const std::string& text) {
    if (!logs_.contains(text)) {
        Handle<cl_program> program;
        logs_[text] = compile(*this, text, "", program).second;
    }
    return logs_.at(text);
}

std::string whyUnsupported(const Argument& argument) {
    return fmt::format(
        "gpulab cannot give '{}' a value of type {}; use a built-in scalar or vector type, and declare "
        "samplers inside the file",
        argument.name, argument.typeName);
}

Program::Program(Queue& queue, MappedSource text, bool guard) : source(std::move(text)), queue_(queue) {
    Diagnostics guarded;
    if (guard) {
        const MappedSource withGuard = withOpenClGuard(source, queue.macros(), loops);
        // The guard's text shifts columns, and may draw warnings of its own, so this log is not shown.
        if (!loops.empty() && build(withGuard, "-w", guarded))
            return;
    }
    if (!build(source, "", notes))
        throw Error(Fault::Kernel, notes);
    if (!guarded.empty())
        notes.push_back(
            {Severity::Warning, loops[0],
             "this kernel runs without the loop guard, which does not compile here: " + guarded[0].message});
    loops.clear();
}

bool Program::build(const MappedSource& text, const std::string& options, Diagnostics& diagnostics) {
    const auto [status, log] = compile(queue_, text.text, options, handle_);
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

Names Program::entryNames() const {
    Names names =
        split(query<std::string>(api().clGetProgramInfo, handle_.get(), CL_PROGRAM_KERNEL_NAMES), ';');
    std::erase(names, "");
    std::transform(names.begin(), names.end(), names.begin(), asWritten);
    return names;
}

Entry Program::entry(const std::string& name, const Location& namedAt) const {
    const Names names = entryNames();
    if (names.empty())
        failKernel({source.file}, "the file has no kernel function");
    if (name.empty() && names.size() > 1)
        failInput(namedAt,
                  "the file has several kernels, so the pass needs an \"entry\": " + join(names, ", "));
    Entry entry{name.empty() ? names[0] : name};
    if (!contains(names, entry.name))
        failInput(namedAt, fmt::format("there is no kernel '{}'{}", name, suggestion(name, names)));

    cl_int status = CL_SUCCESS;
    entry.handle.reset(api().clCreateKernel(handle_.get(), entry.name.c_str(), &status));
    if (status == CL_INVALID_KERNEL_NAME)
        entry.handle.reset(
            api().clCreateKernel(handle_.get(), (std::string(poclPrefix) + entry.name).c_str(), &status));
    check(status, "making the kernel " + entry.name);
    cl_kernel kernel = entry.handle.get();
    for (cl_uint i = 0; i < query<cl_uint>(api().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); ++i)
        if (Argument argument = describeArgument(kernel, i, source); !argument.name.starts_with("gpulab_"))
            entry.arguments.push_back(std::move(argument));
        else
            entry.guarded = true;
    const auto ask = api().clGetKernelWorkGroupInfo;
    entry.requiredGroup =
        query<std::array<std::size_t, 3>>(ask, kernel, queue_.device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    entry.ownLocalBytes = query<cl_ulong>(ask, kernel, queue_.device(), CL_KERNEL_LOCAL_MEM_SIZE);
    return entry;
}

} // namespace gpulab::cl
