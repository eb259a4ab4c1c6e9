#include "base/files.h"
#include "base/text.h"
#include "child.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Exec : public testing::Test {
protected:
    /// `main` has `int* d`, 8 zeros on the device, and `int h[16]`. Its body starts on line 5.
    void writeProgram(const std::string& body, const std::string& declarations = "") const {
        home.write("p.cu", "#include <cstdio>\n__global__ void fill(int* v, int first) { v[threadIdx.x] = "
                           "first + threadIdx.x; }\n" +
                               declarations +
                               "\nint main(int argc, char** argv) { int *d, h[16] = {}; cudaMalloc(&d, 32); "
                               "cudaMemset(d, 0, 32);\n" +
                               body + "\n}\n");
    }

    Outcome gpulab(const std::string& arguments, const Words& environment = {}) const {
        Words command = split(arguments, ' ');
        command.insert(command.begin(), GPULAB_BINARY);
        return runToEnd(command, home.path(), environment);
    }

    TempFolder home;
};

TEST_F(Exec, OutputArgumentsAndStatusAreTheProgramsOwn) {
    home.write("more/first.h", "int first();");
    home.write("first.cpp", "int first() { return FIRST; }");
    writeProgram(
        "fill << <1, 8 >> >(d, first()); cudaMemcpy(h, d, 32, cudaMemcpyDeviceToHost);\n"
        "say<<<1, 1>>>(); cudaDeviceSynchronize(); printf(\"%d %s << <\\n\", h[7], argv[1]); return 42;",
        "#include <first.h>\n__global__ void say() { printf(\"%s %.1f %lld\\n\", \"kernel\", 0.5f, 1ll << "
        "40); }");
    const Outcome ran = gpulab("exec -I more -D FIRST=10 p.cu first.cpp -- --help");
    EXPECT_EQ(std::tie(ran.status, ran.out, ran.err),
              std::tuple(42, "kernel 0.5 1099511627776\n17 --help << <\n", ""));
}

TEST_F(Exec, HasSymbolsManagedMemoryStreamsAndEvents) {
    writeProgram(
        R"(int *managed, *pinned; cudaMallocManaged(&managed, 4); cudaMallocHost(&pinned, 4); *managed = 5; h[0] = 3;
        cudaStream_t s; cudaStreamCreate(&s); cudaEvent_t a, b; cudaEventCreate(&a); cudaEventCreate(&b);
        cudaMemcpyToSymbol(factor, h, 4); cudaEventRecord(a, s); scale<<<1, 1, 0, s>>>(managed); cudaEventRecord(b, s);
        cudaMemcpyAsync(pinned, managed, 4, cudaMemcpyDefault, s); cudaStreamSynchronize(s);
        float ms; cudaEventElapsedTime(&ms, a, b); cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
        fill<<<1, 2000>>>(d, 0);
        printf("%d %d %d %d %s", *pinned, runs, ms > 0, p.warpSize, cudaGetErrorName(cudaGetLastError()));)",
        "__constant__ int factor; __managed__ int runs; __global__ void scale(int* v) { *v *= factor; "
        "runs++; }");
    const Outcome ran = gpulab("exec --device virtual p.cu");
    EXPECT_EQ(ran.out, "15 1 1 32 cudaErrorInvalidConfiguration");
    EXPECT_THAT(ran.err, AllOf(HasSubstr("predicted"), HasSubstr("p.cu:10: error: fill is not launched")));
}

TEST_F(Exec, TheSanitizerNamesMistakesWithMemory) {
    for (const auto& [body, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"cudaMemcpy(h, d, 64, cudaMemcpyDeviceToHost);",
              "p.cu:5: error: cudaMemcpy reads past an allocation: 64 bytes, of the 32 that it got at "
              "p.cu:4"},
             {"cudaFree(d); fill<<<1, 8>>>(d, 0);", "points to memory that was freed at p.cu:5"},
             {"fill<<<1, 8>>>(h, 0);", "points to the host's memory"},
             {"fill<<<1, 9>>>(d, 0);", "p.cu:2: error: out of bounds: thread 8 of group 0 writes v[8]"}}) {
        writeProgram(body);
        const Outcome ran = gpulab("exec --sanitize p.cu");
        EXPECT_EQ(ran.status, 1) << body;
        EXPECT_THAT(ran.err, HasSubstr(message));
    }
}

TEST_F(Exec, ARecordingRunsTheLaunchesAgainAsALesson) {
    writeProgram("fill<<<1, 8>>>(d, 10); fill<<<1, 2>>>(d + 3, 70);");
    EXPECT_THAT(gpulab("exec --profile --record launches p.cu").err, HasSubstr("in 2 launches"));
    EXPECT_THAT(gpulab("run launches --allow . --print v --json").out,
                HasSubstr("[10,11,12,70,71,15,16,17]"));
}

TEST_F(Exec, NoOtherCommandRunsHostCode) {
    writeProgram("", "int early = fclose(fopen(\"ran\", \"w\"));");
    for (const char* command :
         {"run p.cu --sanitize", "compile p.cu", "profile p.cu", "new lesson --from p.cu", "run lesson"})
        EXPECT_EQ(gpulab(command).status, 0) << command;
    EXPECT_FALSE(isFile(home.path("ran")));
    gpulab("exec p.cu");
    EXPECT_TRUE(isFile(home.path("ran")));
}

TEST_F(Exec, WithoutClangItSaysWhatToInstall) {
    writeProgram("");
    for (const char* command : {"exec p.cu", "run p.cu"}) {
        const Outcome ran = gpulab(command, {"GPULAB_CLANG=/nonexistent"});
        EXPECT_EQ(ran.status, 3);
        EXPECT_THAT(ran.err, HasSubstr("apt install clang"));
    }
}

} // namespace
} // namespace gpulab::test
