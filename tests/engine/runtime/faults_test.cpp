#include "base/scope_exit.h"
#include "device/cl/api.h"
#include "device/gl/handle.h"
#include "fixture/runtime_fixture.h"
#include "runtime/devices.h"
#include "support/expect_error.h"

#include <thread>

namespace gpulab::test {
namespace {

/// Puts a stand-in in the place of one of the driver's functions, or changes a fact, for a scope.
template <class Value>
auto replaced(const Value& place, std::type_identity_t<Value> standIn) {
    auto& writable = const_cast<Value&>(place);
    return ScopeExit([&writable, kept = std::exchange(writable, standIn)] { writable = kept; });
}

/// A GL device that refuses buffers of more than `room` bytes.
class SmallDevice {
public:
    explicit SmallDevice(GLsizeiptr bytes) {
        room = bytes;
        driverStorage = std::exchange(glad_glNamedBufferStorage, storage);
        driverError = std::exchange(glad_glGetError, error);
    }
    SmallDevice(const SmallDevice&) = delete;
    ~SmallDevice() {
        glad_glNamedBufferStorage = driverStorage;
        glad_glGetError = driverError;
    }

private:
    static void storage(GLuint buffer, GLsizeiptr size, const void* data, GLbitfield flags) {
        refused |= size > room;
        if (size <= room)
            driverStorage(buffer, size, data, flags);
    }
    static GLenum error() { return std::exchange(refused, false) ? GL_OUT_OF_MEMORY : driverError(); }

    static inline GLsizeiptr room;
    static inline bool refused;
    static inline PFNGLNAMEDBUFFERSTORAGEPROC driverStorage;
    static inline PFNGLGETERRORPROC driverError;
};

std::string countingLesson(const std::string& kernel, int count) {
    return fmt::format(R"("resources": {{"total": {{"buffer": "uint", "count": 1, "persist": true}},
        "bulk": {{"buffer": "uint", "count": {}}}}}, "passes": [{{"compute": "{}", "threads": 1}}])",
                       count, kernel);
}

class DeviceFaults : public RuntimeFixture {
protected:
    void SetUp() override {
        if (deviceInfo().isVirtual)
            GTEST_SKIP() << "these are the faults of drivers";
    }

    DeviceFaults() {
        writeKernel("count.comp", "buffer T { uint total; }; void main() { ++total; }");
        write("count.cl", "kernel void count(global uint* total, global uint* bulk) { ++*total; }");
    }

    void expectRefusalThatKeepsTheBuild(const std::string& kernel) {
        EXPECT_THAT(refusal(countingLesson(kernel, 1 << 20)),
                    AllOf(StartsWith("lesson.json:2:"),
                          HasSubstr("ran out of memory while making 'bulk' (1,048,576 x uint, 4.00 MiB)")));
        EXPECT_EQ(fault, Fault::Input);
        runtime.advance({.frame = 1});
        EXPECT_EQ(numbers("total"), Numbers{2});
    }
};

TEST_F(DeviceFaults, GlOutOfMemoryNamesTheResourceAndTheLastBuildGoesOn) {
    run(countingLesson("count.comp", 4));
    const SmallDevice small(1 << 20);
    expectRefusalThatKeepsTheBuild("count.comp");
}

TEST_F(DeviceFaults, SoDoesOpenClsWhichComesAtTheFirstUse) {
    if (!devices().openCl())
        GTEST_SKIP() << "there is no OpenCL device";
    run(countingLesson("count.cl", 4));
    const auto full =
        replaced(cl::api().clEnqueueWriteBuffer, [](auto...) { return CL_MEM_OBJECT_ALLOCATION_FAILURE; });
    expectRefusalThatKeepsTheBuild("count.cl");
}

TEST_F(DeviceFaults, SoDoesTheMachines) {
    run(countingLesson("count.comp", 4));
    static const auto driver = glad_glNamedBufferStorage;
    const auto full = replaced(
        glad_glNamedBufferStorage, [](GLuint name, GLsizeiptr size, const void* data, GLbitfield flags) {
            return size > 1 << 20 ? throw std::bad_alloc() : driver(name, size, data, flags);
        });
    expectRefusalThatKeepsTheBuild("count.comp");
}

TEST_F(DeviceFaults, ACopyOrAReadThatFindsNoMemoryGivesNoFalseData) {
    run(countingLesson("count.comp", 4));
    runtime.setRewindable(true);
    {
        const SmallDevice small(0);
        EXPECT_THAT(errorOf([&] { runtime.advance({.frame = 1}); }),
                    HasSubstr("out of memory while making a copy of 'total' (1 x uint, 4 B)"));
        EXPECT_THAT(errorOf([&] { numbers("total"); }), HasSubstr("out of memory while reading 'total'"));
    }
    runtime.repeat({.frame = 1});
    EXPECT_EQ(numbers("total"), Numbers{2});
}

TEST_F(DeviceFaults, ALostDeviceGivesNoFalseData) {
    run(countingLesson("count.comp", 4));
    const auto lost =
        replaced(glad_glGetGraphicsResetStatus, []() -> GLenum { return GL_GUILTY_CONTEXT_RESET; });
    EXPECT_THAT(errorOf([&] { numbers("total"); }), HasSubstr("the device was lost while reading 'total'"));
}

TEST_F(DeviceFaults, AGpusIndirectCountPastTheLimitIsRefused) {
    const auto gpu = replaced(deviceInfo().software, false);
    const auto lesson = [](std::uint64_t groups) {
        return fmt::format(R"("resources": {{"total": {{"buffer": "uint", "count": 1}},
            "counts": {{"buffer": "uint", "data": [1, {}, 1]}}}},
            "passes": [{{"compute": "count.comp", "indirect": "counts"}}])",
                           groups);
    };
    const std::uint64_t tooMany = deviceInfo().maxGroups[1] + std::uint64_t{1};
    EXPECT_THAT(refusal(lesson(tooMany)), HasSubstr(fmt::format("asks for 1 x {} x 1 groups", tooMany)));
    run(lesson(1));
    EXPECT_EQ(numbers("total"), Numbers{1});
}

TEST_F(DeviceFaults, CompilingAtTheFirstLaunchIsOffTheLoopGuardsClock) {
    if (!devices().openCl())
        GTEST_SKIP() << "there is no OpenCL device";
    write("long.cl", R"(kernel void sum(global uint* total, global const uint* bulk) {
        for (uint i = 0; i < 200000; ++i) *total += bulk[i & 3] + 1; })");
    static const auto driver = cl::api().clEnqueueNDRangeKernel;
    const auto slow = replaced(cl::api().clEnqueueNDRangeKernel, [](auto... arguments) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1100));
        return driver(arguments...);
    });
    EXPECT_TRUE(run(countingLesson("long.cl", 4)).guarded);
    EXPECT_EQ(numbers("total"), Numbers{200000});
}

} // namespace
} // namespace gpulab::test
