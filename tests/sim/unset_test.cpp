#include "observed_kernel.h"

namespace gpulab::sim {
namespace {

/// Each finding as `element:line`. The text starts on line 2.
Names unsetReads(const std::string& text) {
    Names reads;
    for (const Finding& finding :
         ObservedKernel("buffer D { float data[]; };\n" + text, 4).sanitized().findings)
        reads.push_back(fmt::format("{}:{}", finding.element, finding.where().line));
    return reads;
}

TEST(UnsetValues, AreNamedAtTheLineThatReadsThem) {
    EXPECT_EQ(unsetReads("void main() { float sum;\nsum += 1.0;\ndata[me] = sum; }"), Names{"sum:3"});
    EXPECT_EQ(unsetReads("void main() {\nfor (int k; k < 5; k++)\ndata[me] += float(k); }"), Names{"k:3"});
    EXPECT_EQ(unsetReads("uint next;\nvoid main() { data[me] = data[next + 8u]; }"), Names{"next:3"});
    EXPECT_EQ(unsetReads("void main() { float x; if (me > 0u) x = 1.0;\ndata[me] = x; }"), Names{"x:3"});
    EXPECT_EQ(unsetReads("void main() { vec3 v; v.xy = vec2(1);\ndata[me] = length(v); }"), Names{"v.z:3"});
    EXPECT_EQ(unsetReads("void main() { float a[5]; a[me] = 1.0;\ndata[me] = a[me] + a[me + 1u]; }"),
              Names{"a[1]:3"});
    EXPECT_EQ(unsetReads("void main() { double d;\ndata[me] = float(d * 2.0lf); }"), Names{"d:3"});
}

TEST(UnsetValues, FollowOutParametersAndResults) {
    const char* adds =
        "void add(out float sum) {\nsum += 1.0; }\nvoid main() { float x = 1.0; add(x); data[me] = x; }";
    EXPECT_EQ(unsetReads(adds), Names{"sum:3"});
    EXPECT_EQ(unsetReads(replaceAll(adds, "(out", "(inout")), Names{});
    EXPECT_EQ(unsetReads("void get(out float r) { if (me > 0u) r = 1.0; }\nvoid main() { float x = 1.0; "
                         "get(x);\ndata[me] = x; }"),
              Names{":3"});
    EXPECT_EQ(unsetReads("float get() { if (me > 0u) return 1.0; }\nvoid main() { data[me] = get(); }"),
              Names{":3"});
}

TEST(UnsetValues, ThatNeverMatterAreNoFinding) {
    for (const char* text :
         {"void main() { vec4 v; v.x = 1.0; vec4 w = v * 2.0; data[me] = w.x; }",
          "void set(inout float r) { r = 1.0; } void main() { float x; set(x); data[me] = x; }",
          "void main() { float best; bool found = false; if (me > 1u) { best = 1.0; found = true; }"
          "data[me] = found ? best : 0.0; if (found && best > 0.0) data[me] = 2.0; if (!found || best > 0.0) "
          "data[me] = 3.0; }",
          "struct P { float a; float pad; }; buffer B { P ps[]; }; void main() { P p; p.a = 1.0; ps[me] = p; "
          "}",
          "float g = 2.0; void main() { float a[4]; for (int i = 0; i < 4; ++i) a[i] = g; data[me] = a[me]; "
          "}",
          "#extension GL_KHR_shader_subgroup_ballot : enable\nvoid main() { float x; if (me == 0u) x = 1.0; "
          "data[me] = subgroupBroadcastFirst(x); }"})
        EXPECT_EQ(unsetReads(text), Names{}) << text;
}

} // namespace
} // namespace gpulab::sim
