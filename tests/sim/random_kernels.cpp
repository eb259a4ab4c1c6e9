#include "random_kernels.h"

#include "base/text.h"

#include <random>

namespace gpulab::test {
namespace {

/// Expands templates, in which `$e` is an expression, `$c` a condition, `$v` a variable, `$b` a block,
/// `$u` a block that the whole group runs, and `$i` a counter that no nested loop has.
class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    std::string expand(std::string_view form, int depth, bool inLoop = false) {
        std::string text;
        for (std::size_t i = 0; i < form.size(); ++i) {
            if (form[i] != '$') {
                text += form[i];
                continue;
            }
            switch (form[++i]) {
            case 'e': text += "(" + expression(std::min(depth, 2)) + ")"; break;
            case 'c': text += "(" + condition(std::min(depth, 2)) + ")"; break;
            case 'v': text += expand(pick({"a", "b", "c", "own[$e % 4u]", "s.p[$e % 3u]", "s.q"}), 0); break;
            case 'i': text += fmt::format("i{}", depth); break;
            case 'b': text += block(depth, inLoop, false); break;
            case 'l': text += block(depth, true, false); break;
            default: text += block(depth, false, true);
            }
        }
        return text;
    }

    bool inMain = false;

private:
    std::string_view pick(std::initializer_list<std::string_view> forms) {
        return forms.begin()[random_() % forms.size()];
    }

    std::string expression(int depth) {
        if (depth <= 0)
            return random_() % 5 == 0
                       ? fmt::format("{}u", random_())
                       : std::string(pick({"a", "b", "c", "t", "s.q", "s.p.y", "own[a % 4u]"}));
        return expand(pick({"$e + $e",
                            "$e - $e",
                            "$e * $e",
                            "$e / ($e % 99u + 1u)",
                            "$e % ($e | 1u)",
                            "$e ^ ~$e",
                            "$e | $e & $e",
                            "$e << ($e & 31u)",
                            "$e >> ($e & 31u)",
                            "uint(int$e >> ($e & 31u))",
                            "uint((int$e >> 1) / (int$e | 1))",
                            "uint(min(int$e, int$e))",
                            "max($e, $e)",
                            "uint(abs(int$e >> 1))",
                            "$c ? $e : $e",
                            "uint(bitCount$e + findMSB$e - findLSB$e)",
                            "bitfieldReverse$e",
                            "uint(bitfieldExtract(int$e, int($e % 16u), int($e % 17u)))",
                            "bitfieldInsert($e, $e, int($e % 16u), int($e % 17u))",
                            "(s.p.zxy * $e + s.p)[$e % 3u]",
                            "uint(int(floor(float($e % 999u) * 0.25 - float($e % 99u))))",
                            "uint((mat2($e % 9u, 2, 3, $e % 9u) * vec2($e % 9u, 5)).y)",
                            "uint(double$e * 0.5lf)",
                            "table[$e % 5u]"}),
                      depth - 1);
    }

    std::string condition(int depth) {
        if (depth > 0 && random_() % 3 == 0)
            return expand(pick({"$c && $c", "$c || !$c", "$c != $c"}), depth - 1);
        return expand(pick({"$e < $e", "int$e >= int$e", "$e % 3u == 0u", "t < $e % 24u"}), depth - 1);
    }

    std::string block(int depth, bool inLoop, bool wholeGroup) {
        std::string text = "{\n";
        for (auto count = 1 + random_() % 3; count > 0; --count)
            text += expand(statement(depth, inLoop, wholeGroup), std::max(depth - 1, 0), inLoop) + "\n";
        return text + "}";
    }

    std::string_view statement(int depth, bool inLoop, bool wholeGroup) {
        const auto choice = random_() % 10;
        if (wholeGroup && depth > 0 && choice < 5)
            return pick({"tile[t] = $e; barrier(); a += tile[$e % 24u]; barrier();",
                         "if (t == 0u) total = 0u; barrier(); if $c atomicAdd(total, $e); barrier(); b ^= "
                         "total; barrier();",
                         "for (uint $i = 0u; $i <= gl_WorkGroupID.x; ++$i) $u"});
        if (depth > 1 && choice < 7)
            return pick({"if $c $b", "if $c $b else $b", "for (uint $i = $e % 4u; $i > 0u; --$i) $l",
                         "{ uint $i = 0u; while (++$i < 4u && $c) $l }",
                         "switch ($e % 5u) { case 0u: $b case 3u: $b break; case 1u: break; default: $b }"});
        if (choice == 7 && inLoop)
            return pick({"if $c break;", "if $c continue;"});
        if (choice == 8)
            return inMain ? "{ uint kept = b; c += helper($e, kept, $e); b = kept; }" : "if $c return $e;";
        return pick({"$v += $e;", "$v ^= $e;", "$v = $v * 31u + $e;", "s.p.zx += uvec2($e, $e);"});
    }

    std::mt19937 random_;
};

} // namespace

std::string randomKernel(unsigned seed) {
    const std::string locals = "uint own[4] = uint[](a, b, c, 7u); S s = S(uvec3(c, a, 1u), b);\n";
    Generator generator(seed);
    std::string text =
        fmt::format("layout(local_size_x = {0}) in; buffer B {{ uint v[]; }};\n"
                    "shared uint tile[{0}]; shared uint total; struct S {{ uvec3 p; uint q; }};\n"
                    "const uint table[5] = uint[](3u, 1u, 4u, 15u, 92u); uint t;\n",
                    randomGroupSize);
    text += generator.expand(
        "uint helper(uint a, inout uint b, uint c) {\n" + locals + "$b\nreturn a + $e; }\n", 3);
    generator.inMain = true;
    text += generator.expand(
        "void main() {\nt = gl_LocalInvocationIndex;\n"
        "uint g = gl_GlobalInvocationID.x, a = g * 2654435761u, b = a >> 7 ^ g, c = b * b;\n" +
            locals + "$u\n$u\n",
        4);
    return text + fmt::format("uint results[] = uint[](a, b, c, own[0] ^ own[1], own[2] ^ own[3], s.p.x ^ "
                              "s.p.y, s.p.z, s.q);\n"
                              "for (uint i = 0u; i < {0}u; ++i) v[g * {0}u + i] = results[i];\n}}\n",
                              randomResultsPerThread);
}

} // namespace gpulab::test
