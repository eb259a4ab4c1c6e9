#include "compiler/glsl/atomic_counters.h"

#include "compiler/glsl/token_editor.h"

#include <fmt/format.h>

namespace gpulab {

void lowerAtomicCounters(MappedSource& code, MappedSource& head) {
    if (!code.mentions("atomic_uint"))
        return;
    TokenEditor editor(code);
    for (std::size_t i = 0; i < editor.tokens().size(); ++i) {
        if (editor.at(i) != "atomic_uint")
            continue;
        const std::size_t start = editor.startOfDeclaration(i);
        const std::size_t end = editor.find(i, {";"});
        if (editor.find(start, {"uniform", "precision", ";"}) > i)
            failKernel(editor.locate(i),
                       "an atomic counter cannot be a function's parameter here; use it by its global name");
        editor.erase(start, end + 1);
        for (std::size_t name = i + 1; name < end;) {
            const std::size_t next = editor.find(name, {",", ";"});
            editor.replace(name, fmt::format("buffer {}_counters {{ highp uint {}; }};", editor.at(name),
                                             editor.spell(name, next)));
            name = next + 1;
        }
    }
    editor.apply();
    head.append(R"(#define atomicCounter(c) atomicAdd(c, 0u)
#define atomicCounterIncrement(c) atomicAdd(c, 1u)
#define atomicCounterDecrement(c) (atomicAdd(c, 0xFFFFFFFFu) - 1u)
#define memoryBarrierAtomicCounter memoryBarrierBuffer)");
    for (const char* suffix : {"", "ARB"}) {
        head.append(fmt::format("#define atomicCounterSubtract{}(c, n) atomicAdd(c, 0u - uint(n))", suffix));
        for (const char* operation : {"Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap"})
            head.append(fmt::format("#define atomicCounter{0}{1} atomic{0}", operation, suffix));
    }
}

} // namespace gpulab
