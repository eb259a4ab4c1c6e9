#include "emitter_fixture.h"

#include <random>

namespace gpulab::test {
namespace {

class Language : public EmitterFixture {
protected:
    Numbers results(const std::string& declarations, const std::string& body) {
        return reported(declarations + "\n[numthreads(1, 1, 1)] void main() {\n" + body + "\n}");
    }
};

TEST_F(Language, ConvertsImplicitly) {
    EXPECT_EQ(results("void split(float x, out int whole, inout float sum) { whole = x; sum += x; }", R"(
        float3 splat = one; put(splat.z);
        int whole = 2.75 * one; put(whole);
        uint big = -one; put(big > 5); put(-one < 1u); put(-one < 1);
        put(-one / 0x2);
        int scaled = 3; scaled *= 1.5; put(scaled);
        bool flag = 7 * one; put(flag + flag);
        float2 cut = float4(1, 2, 3, 4) * one; put(cut.y);
        float asFloat; int sum = 10; split(2.5, asFloat, sum); put(asFloat); put(sum);
        put((one + 1).xxx.z); put(1.5.xx.y);)"),
              (Numbers{1, 2, 1, 0, 1, 0, 4, 2, 2, 2, 12, 2, 1.5}));
}

TEST_F(Language, RanksOverloads) {
    EXPECT_EQ(results(R"(
        int kind(int v) { return 1; }    int kind(uint v) { return 2; }
        int kind(float v) { return 3; }  int kind(float3 v) { return 4; }
        int wide(float2 v) { return 1; } int wide(int4 v) { return 2; }
        int real(float v) { return 1; }  int real(uint v) { return 2; }
        int fine(half v) { return 1; }   int fine(float v) { return 2; }
        template <typename T> int mixed(T v) { return 1; }
        int mixed(float v) { return 2; }
        struct Box { float size; };
        float abs(Box b) { return 9; })",
                      R"(
        put(kind(1)); put(kind(1u)); put(kind(1.0)); put(kind(int3(1, 2, 3))); put(kind(1u + 1));
        put(wide(float4(1, 2, 3, 4))); put(real(one)); put(fine(1.0f));
        put(mixed(1)); put(mixed(1.0f)); put(abs((Box)0)); put(abs(-one));)"),
              (Numbers{1, 2, 3, 4, 2, 2, 2, 2, 1, 2, 9, 1}));
}

TEST_F(Language, FlattensListsAndCasts) {
    EXPECT_EQ(results("struct S { float2 a; int b[2]; }; struct Head { int first; };", R"(
        float3 v = float3(1.5, 2.5, 3.5) * one;
        S s = {v, {4}}; put(s.a.y); put(s.b[0]); put(s.b[1]);
        S sevens = (S)(7 * one); put(sevens.b[1]);
        put(((Head)s).first); put(((float4)s).w);
        float2 pairs[] = {v, v}; put(sizeof(pairs)); put(pairs[1].y);
        matrix<float, 2, 3> m = {v, 2 * v}; put(m._m10); put(m._13); put(m[1][2]);
        m._m00_m11 = vector<int, 2>(8, 9); put(((float2x2)m)[1].y);)"),
              (Numbers{2.5, 3, 4, 7, 1, 4, 24, 1.5, 3, 3.5, 7, 9}));
}

TEST_F(Language, RunsMethodsAndOperators) {
    EXPECT_EQ(results(R"(
        struct Counter {
            static const int step = 2;
            int n;
            static Counter from(int start = step * 5) { Counter c = {start}; return c; }
            int twice() { next(); return next(); }
            int next();
            int peek() const { return this.n; }
            Counter operator+(Counter other) { return from(n + other.n); }
            int operator[](int i) { return n * i; }
            int operator()(int a, int b) { return n + a * b; }
        };
        int Counter::next() { n += step; return n; })",
                      R"(
        Counter c = Counter::from(); put(c.twice()); put(c.peek());
        put(Counter::from(one).next());
        const Counter sum = c + c; put(sum.peek()); put(c[2]); put(c(2, 3));
        Counter all[2] = {1, 2}; all[one].next(); put(all[0].n); put(all[1].n);)"),
              (Numbers{14, 14, 3, 28, 28, 20, 1, 4}));
}

TEST_F(Language, Inherits) {
    EXPECT_EQ(results(R"(
        struct Base { int a; void grow() { ++a; } int name() { return 1; } };
        struct Derived : Base { int b; int name() { grow(); return 10 + Base::name(); } };
        void reset(inout Base base) { base.a = -base.a; }
        int read(Base base) { return base.a; })",
                      R"(
        Derived d = {one, 5}; d.grow(); put(d.name()); put(read(d));
        reset(d); put(d.a); put(d.b);)"),
              (Numbers{11, 3, -3, 5}));
}

TEST_F(Language, FindsNamesInNamespacesAndEnums) {
    EXPECT_EQ(results(R"(
        static const int n = 1;
        namespace outer { static const int n = 2; namespace inner { int get() { return n * 10 + ::n; } } }
        namespace outer { struct Tag { enum Kind { low, high = 4 }; Kind kind; }; int of(Tag t) { return t.kind; } }
        enum class Mode : uint { off, on };
        typedef float Pair[2];
        using outer::inner::get;)",
                      R"(
        put(get());
        outer::Tag tag = {outer::Tag::high}; put(of(tag) | 1);
        Mode mode = (Mode)one;
        switch (mode) { case Mode::off: put(0); break; case Mode::on: put(7); default: put(8); }
        put(mode == Mode::on);
        Pair pair = {3, 4}; { int n = 9; put(n + pair[1]); } put(n);)"),
              (Numbers{21, 5, 7, 8, 1, 13, 1}));
}

TEST_F(Language, InstantiatesTemplates) {
    EXPECT_EQ(results(R"(
        template <typename T, int N> T sum(T values[N]) { T s = 0; for (int i = 0; i < N; ++i) s += values[i]; return s; }
        template <typename T, int N> int width(vector<T, N> v) { return N; }
        template <typename T> T halve(T v) { return v / 2; }
        template <> uint halve<uint>(uint v) { return 99; }
        template <typename T, uint Size = 4> struct Stack {
            T items[Size]; uint count;
            void push(T item) { items[count++] = item; }
            T pop() { return items[--count]; }
            void neverCalled() { items[0].missing(); }
        };
        template <typename T, uint Size> T top(Stack<T, Size> stack) { return stack.pop(); }
        template <typename A, typename B> struct Same { static const bool value = false; };
        template <typename A> struct Same<A, A> { static const bool value = true; };
        template <typename T> using Two = vector<T, 2>;
        template <typename T> void set(RWStructuredBuffer<T> buffer, T v) { buffer[100] = v; })",
                      R"(
        float values[] = {one, 2, 3.5}; put(sum(values)); put(sum("AB")); put(width(int3(1, 2, 3)));
        put(halve(5 * one)); put(halve<float>(5)); put(halve(5u));
        Stack<Two<int> > stack = (Stack<int2, 4>)0; stack.push(1); stack.push(int2(2, 3));
        put(top(stack).y); put(stack.count);
        put((Same<int, int>::value)); put((Same<int, uint>::value));
        set(results, 6); put(results[100]);)"),
              (Numbers{6.5, 131, 3, 2, 2.5, 99, 3, 2, 1, 0, 6}));
}

TEST_F(Language, KeepsStaticsBetweenCalls) {
    EXPECT_EQ(results(R"(
        static int calls; static int start = 10 * one;
        int next() { static int n = 5; ++calls; return ++n; }
        int first(int v) { static const int kept = v; return kept; })",
                      R"(
        put(next()); put(next()); put(first(3)); put(first(4)); put(start);
        bool skipped = one == 0 && next() > 0; put(one == 1 ? calls : next());
        put((bool2(true, false) ? int2(1, 2) : 9 * one).y);)"),
              (Numbers{6, 7, 3, 3, 10, 2, 9}));
}

/// A random integer expression with its value by C++'s rules, which HLSL shares but for its shift counts.
struct Term {
    std::string text; ///< `#` follows each number.
    bool isSigned = false;
    std::uint32_t bits = 0;
};

Term randomTerm(std::mt19937& random, int depth) {
    if (depth == 0) {
        const bool isSigned = random() % 2 == 0;
        const auto bits = static_cast<std::uint32_t>(random() % 2 == 0 ? random() : random() % 40 - 20);
        return {fmt::format("{}({}u#)", isSigned ? "int" : "uint", bits), isSigned, bits};
    }
    const Term a = randomTerm(random, depth - 1);
    const Term b = randomTerm(random, depth - 1);
    const bool isSigned = a.isSigned && b.isSigned;
    const auto wide = [](std::uint32_t bits, bool sign) {
        return sign ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
    };
    const std::int64_t x = wide(a.bits, isSigned);
    const std::int64_t y = wide(b.bits, isSigned);
    const auto term = [&](const char* name, bool sign, std::int64_t value) {
        return Term{fmt::format("({} {} {})", a.text, name, b.text), sign, static_cast<std::uint32_t>(value)};
    };
    switch (random() % 8) {
    case 0: return term("*", isSigned, static_cast<std::uint32_t>(a.bits * b.bits));
    case 1: return term("^", isSigned, x ^ y);
    case 2: return term("<<", a.isSigned, a.bits << (b.bits & 31U));
    case 3: return term(">>", a.isSigned, wide(a.bits, a.isSigned) >> (b.bits & 31U));
    case 4: return {"int" + term("<", true, 0).text, true, x < y};
    case 5: return y == 0 || y == -1 ? term("+", isSigned, x + y) : term("/", isSigned, x / y);
    case 6: return y == 0 || y == -1 ? term("|", isSigned, x | y) : term("%", isSigned, x % y);
    default: return term("-", isSigned, x - y);
    }
}

TEST_F(Language, FoldsIntegersAsTheDeviceComputesThem) {
    std::mt19937 random(2021);
    std::string values;
    Numbers expected;
    for (int i = 0; i < 20; ++i) {
        const Term term = randomTerm(random, 3);
        for (const char* suffix : {"", " * one"}) {
            values += fmt::format("uint({}),\n", replaceAll(term.text, "#", suffix));
            expected.push_back(term.bits >> 16U);
            expected.push_back(term.bits & 0xffffU);
        }
    }
    EXPECT_EQ(
        results("", "uint all[] = {" + values +
                        "};"
                        "for (int i = 0; i < 40 * one; ++i) { put(all[i] >> 16); put(all[i] & 0xffff); }"),
        expected);
}

} // namespace
} // namespace gpulab::test
