#include "support/expect_error.h"

#include "base/files.h"
#include "base/texture_format.h"
#include "formats/data_file.h"
#include "support/temp_folder.h"

#include <cmath>
#include <random>

namespace gpulab::test {
namespace {

using namespace std::string_literals;

const Layout floats = vectorLayout(Scalar::F32, 1);
const Layout uints = vectorLayout(Scalar::U32, 1);

/// A version 1.0 file, as the NumPy format's description lays it out.
std::string npy(const std::string& type, const std::string& shape, const std::string& body,
                bool fortran = false) {
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}", type,
                                     fortran ? "True" : "False", shape);
    header.resize(117, ' ');
    return "\x93NUMPY\x01\x00\x76\x00"s + header + "\n" + body;
}

Data noise(const Shape& shape) {
    std::mt19937 random(7);
    Data data(shape);
    for (std::size_t i = 0; i < shape.count; ++i)
        for (const Field& field : scalarsOf(shape.element))
            storeScalar(field.scalar, data.at(i) + field.offset,
                        random() * (isInteger(field.scalar) ? 1 : 0x1p-32));
    return data;
}

class DataFiles : public testing::Test {
protected:
    /// The file's elements as JSON and any warnings, or else the error.
    std::string read(const std::string& name, const std::string& bytes, const Layout& element,
                     Destination into = Destination::Buffer) {
        std::string json;
        const std::string error = errorOf([&] {
            Diagnostics doubts;
            json = toJson(readDataFile(folder.write(name, bytes), element, into, &doubts));
            for (const Diagnostic& doubt : doubts)
                json += " " + doubt.message;
        });
        return json.empty() ? error : json;
    }

    void expectRoundTrip(const Shape& shape, const std::string& extensions) {
        const Data data = noise(shape);
        for (const std::string& extension : split(extensions, ' ')) {
            SCOPED_TRACE(shape.element.typeName + " as " + extension);
            const std::string path = folder.path("größe." + extension);
            EXPECT_EQ(writeDataFile(path, data), "");
            const Data back = readDataFile(path, shape.element,
                                           shape.width > 0 ? Destination::Texture : Destination::Buffer);
            EXPECT_TRUE(back.bytes == data.bytes);
            EXPECT_TRUE(back.shape == shape || extension == "bin");
        }
    }

    TempFolder folder;
};

TEST_F(DataFiles, SignedAndUnsigned64BitsConvertExactly) {
    const Layout wide = vectorLayout(Scalar::U64, 1);
    Data numbers(arrayShape(vectorLayout(Scalar::I64, 1), 1));
    const auto readBack = [&](std::int64_t value) {
        storeAs(numbers.at(0), value);
        writeDataFile(folder.path("a.npy"), numbers);
        return read("b.npy", readFile(folder.path("a.npy")), wide);
    };
    EXPECT_EQ(readBack(9007199254740993), "[9007199254740993]");
    EXPECT_THAT(readBack(-1), testing::StartsWith("[18446744073709551615] a uint64_t cannot hold -1"));
}

TEST_F(DataFiles, RowsThatStraddleElementsGetAWarning) {
    const auto doubtsAbout = [&](const std::string& file, int components) {
        Diagnostics doubts;
        readDataFile(file, vectorLayout(Scalar::F32, components), Destination::Buffer, &doubts);
        return doubts.empty() ? "" : doubts[0].message;
    };
    writeDataFile(folder.path("a.npy"), Data(arrayShape(vectorLayout(Scalar::F32, 2), 6)));
    for (const std::string& file :
         {folder.path("a.npy"), folder.write("a.csv", "1;2\n3;4\n5;6\n1;2\n3;4\n5;6")}) {
        EXPECT_THAT(doubtsAbout(file, 3),
                    testing::StartsWith("a row has 2 numbers, and an element (vec3) has 3"));
        for (const int components : {1, 2, 4})
            EXPECT_EQ(doubtsAbout(file, components), "");
    }
}

TEST_F(DataFiles, RoundTripExactly) {
    expectRoundTrip(imageShape(Scalar::Unorm8, 4, 5, 3), "png bmp tga exr npy csv bin");
    expectRoundTrip(imageShape(Scalar::Unorm8, 1, 3, 5), "png bmp tga npy csv");
    expectRoundTrip(imageShape(Scalar::Unorm16, 2, 1, 7), "png npy csv");
    expectRoundTrip(imageShape(Scalar::U8, 4, 2, 2), "png npy csv");
    expectRoundTrip(imageShape(Scalar::F32, 4, 17, 19), "exr npy csv bin");
    expectRoundTrip(imageShape(Scalar::F32, 1, 4, 3), "exr npy csv");
    expectRoundTrip({floats, 24, 4, 3, 2}, "npy");
    for (const char* type : {"uint", "int", "vec3", "double", "u64vec2"})
        expectRoundTrip(arrayShape(layoutOfType(type).value_or(Layout{}), 7), "npy csv bin");

    Layout item{.kind = Layout::Kind::Struct, .size = 32, .children = {uints, vectorLayout(Scalar::F32, 3)}};
    item.children[0].name = "id";
    item.children[1].name = "place";
    item.children[1].offset = 16;
    expectRoundTrip(arrayShape(item, 3), "npy csv bin");
    EXPECT_EQ(readFile(folder.path("größe.bin")).size(), 3 * 16U);
    EXPECT_TRUE(readFile(folder.path("größe.csv")).starts_with("id,place.x,place.y,place.z\n"));
}

TEST_F(DataFiles, LossyFormatsWarn) {
    for (const char* name : {"a.png", "a.jpg", "a.hdr", "a.gif"})
        EXPECT_THAT(writeDataFile(folder.path(name), noise(imageShape(Scalar::F32, 4, 4, 4))),
                    testing::HasSubstr("exactly"));
    Data opaque = convertImage(noise(imageShape(Scalar::Unorm8, 3, 32, 32)), Scalar::Unorm8, 4);
    EXPECT_THAT(writeDataFile(folder.path("many-colours.gif"), opaque), testing::HasSubstr("exactly"));
    opaque = convertImage(noise(imageShape(Scalar::Unorm8, 3, 16, 16)), Scalar::Unorm8, 4);
    EXPECT_EQ(writeDataFile(folder.path("few-colours.gif"), opaque), "");
}

TEST_F(DataFiles, ImageRowsRunFromTheTop) {
    // A TGA stores the bottom row first unless bit 5 of its descriptor is set.
    const std::string tga = "\0\0\3\0\0\0\0\0\0\0\0\0\1\0\2\0\x08\0\x0a\x14"s;
    EXPECT_EQ(read("a.tga", tga, vectorLayout(Scalar::U8, 1), Destination::Texture), "[20,10]");
}

TEST_F(DataFiles, NpyFollowsItsSpecification) {
    EXPECT_EQ(read("a.npy", npy("'<f4'", "(2,)", "\0\0\x80\x3f\0\0\0\xc0"s), floats), "[1,-2]");
    EXPECT_EQ(read("a.npy", npy("'>i2'", "(2,)", "\x01\x00\xff\xfe"s), floats), "[256,-2]");
    EXPECT_EQ(read("a.npy", npy("'<i8'", "()", "\7\0\0\0\0\0\0\0"s), uints), "[7]");
    EXPECT_EQ(read("a.npy", npy("'|u1'", "(2, 3)", "\1\4\2\5\3\6", true), uints), "[1,2,3,4,5,6]");
    EXPECT_EQ(read("a.npy", npy("[('a', '|u1'), ('b', '<u2', (2,))]", "(1,)", "\1\2\0\3\0"s), uints),
              "[1,2,3]");
    EXPECT_EQ(read("a.npy", npy("'|u1'", "(1, 1, 3)", "\xff\0\x33"s), vectorLayout(Scalar::Unorm8, 4),
                   Destination::Texture),
              "[[1,0,0.2,1]]");

    writeDataFile(folder.path("b.npy"), fromPackedBytes("\7\0\0\0"s, arrayShape(uints, 1)));
    EXPECT_EQ(readFile(folder.path("b.npy")), npy("'<u4'", "(1,)", "\7\0\0\0"s));
}

TEST_F(DataFiles, NpyTakesWhatNumPyWrites) {
    for (const char version : {'\2', '\3'}) {
        std::string file = npy("[('é', '>u2')]", "(2L,)", "\1\0\0\2"s).insert(10, "\0\0"s);
        file[6] = version;
        EXPECT_EQ(read("A.NPY", file, uints), "[256,2]");
    }
    EXPECT_EQ(read("a.npy", npy("'>f8'", "(1,)", "\xc0\x04\0\0\0\0\0\0"s), floats), "[-2.5]");
    EXPECT_EQ(read("a.npy", npy("'>f2'", "(4,)", "\x3c\0\xc1\0\x7b\xff\x7c\0"s), floats),
              R"([1,-2.5,65504,"inf"])");
    EXPECT_EQ(read("a.npy", npy("'<f2'", "(1,)", "\0\2"s), vectorLayout(Scalar::F64, 1)),
              "[3.0517578125e-05]");
    EXPECT_EQ(
        read("a.npy", npy("[('a', '|u1'), ('', '|V1'), ('b', '<u2')]", "(2,)", "\1x\2\0\3x\4\0"s), uints),
        "[1,2,3,4]");
    // Height 2, width 3, 2 channels; the first axis runs fastest.
    const std::string body = "\0\0\0\6\0\2\0\x08\0\4\0\x0a\0\1\0\7\0\3\0\x09\0\5\0\x0b"s;
    EXPECT_EQ(read("a.npy", npy("'>u2'", "(2, 3, 2)", body, true), vectorLayout(Scalar::U32, 2),
                   Destination::Texture),
              "[[0,1],[2,3],[4,5],[6,7],[8,9],[10,11]]");
    EXPECT_EQ(read("a.npy", npy("[('r', '|u1'), ('g', '|u1')]", "(1, 2)", "\1\2\3\4"),
                   vectorLayout(Scalar::U32, 2), Destination::Texture),
              "[[1,2],[3,4]]");
}

template <class... Numbers>
std::string bytesOf(Numbers... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

/// Packed floats. A name that ends in `:3` is a vec3.
Layout structOf(const Names& members) {
    Layout item{.kind = Layout::Kind::Struct, .typeName = "Item", .size = 0};
    for (const std::string& name : members) {
        Layout& member = item.children.emplace_back(vectorLayout(Scalar::F32, name.ends_with(":3") ? 3 : 1));
        member.name = split(name, ':')[0];
        member.offset = item.size;
        item.size += member.size;
    }
    return item;
}

TEST_F(DataFiles, ANpyHeaderIsAPythonLiteral) {
    EXPECT_EQ(
        read("a.npy",
             npy("[('shape', '|u1'), ('descr', '|u1'), ('fortran_order', '|u1')]", "(2,)", "\1\2\3\4\5\6"),
             uints),
        "[1,2,3,4,5,6]");
    EXPECT_EQ(read("a.npy",
                   npy(R"py([("it's (a)", "|u1"), (('A title', 'b,\'}'), '|u1')])py", "(1,)", "\1\2"), uints),
              "[1,2]");
    EXPECT_EQ(read("a.npy", npy("[('a', [('b', '|u1'), ('c', '|u1')], (2,))]", "(1,)", "\1\2\3\4"), uints),
              "[1,2,3,4]");
    EXPECT_EQ(
        read("a.npy",
             "\x93NUMPY\1\0\x34\0"s + R"({"shape":(2,),"fortran_order":False,"descr":"u1"}   )" + "\7\1",
             uints),
        "[7,1]");
    EXPECT_THAT(read("a.npy", npy("'<f4", "(1,)", "1234"), floats), says("a.npy", "header is damaged"));
    EXPECT_THAT(read("a.npy", npy("'|u1'", "(1,)", "\1more"), uints), testing::HasSubstr("are left out"));
}

TEST_F(DataFiles, FieldsAreMatchedByName) {
    const std::string file =
        npy("[('x', '|u1'), ('Pos', '|u1', (3,)), ('mass', '|u1')]", "(1,)", "\1\2\3\4\5");
    EXPECT_EQ(read("a.npy", file, structOf({"mass", "x", "pos:3"})), R"([{"mass":5,"x":1,"pos":[2,3,4]}])");
    EXPECT_EQ(read("a.npy", file, structOf({"mass", "x"})),
              R"([{"mass":5,"x":1}] Item has no place for the file's Pos, which is left out)");
    EXPECT_THAT(read("a.npy", file, structOf({"mass", "y", "pos:3"})),
                says("a.npy", "Item has y, and the file has x instead"));
    EXPECT_THAT(read("a.npy", file, structOf({"a", "b", "c:3"})),
                testing::EndsWith("taken in the file's order"));
    EXPECT_EQ(read("a.npy", npy("[('g', '|u1'), ('r', '|u1')]", "(1,)", "\1\2"), vectorLayout(Scalar::U32, 2),
                   Destination::Texture),
              "[[2,1]]");
    EXPECT_THAT(read("a.csv", "x,y,m\n1,2,3\n", structOf({"mass", "x", "y"})),
                says("a.csv:1", "Item has mass"));
}

// The values are those of NumPy 1.24's astype.
TEST_F(DataFiles, NpyConvertsAsAstypeDoesAndTellsWhatIsLost) {
    using testing::StartsWith;
    const auto converted = [&](const char* type, const std::string& bytes, Scalar to,
                               Destination into = Destination::Buffer) {
        return read("a.npy", npy(type, "(1,)", bytes), vectorLayout(to, 1), into);
    };
    EXPECT_EQ(converted("'<f8'", bytesOf(-1.75), Scalar::I32),
              "[-1] an int cannot hold -1.75, which becomes -1; 1 number is rounded, so precision is lost");
    EXPECT_EQ(converted("'<i4'", bytesOf(300), Scalar::U8),
              "[44] a uint8_t cannot hold 300, which becomes 44; 1 number is out of range");
    EXPECT_THAT(converted("'<f8'", bytesOf(1e300), Scalar::F32),
                StartsWith(R"(["inf"] a float cannot hold 1e+300)"));
    EXPECT_THAT(converted("'<f8'", bytesOf(0.1), Scalar::F32), StartsWith("[0.1] a float cannot hold"));
    // By way of a double, these would round the other way.
    EXPECT_THAT(converted("'<i8'", bytesOf((1LL << 60) + (1LL << 36) + 1), Scalar::F32),
                StartsWith("[1.1529216e+18]"));
    EXPECT_THAT(converted("'<f8'", bytesOf(1 + 0x1p-11 + 0x1p-40), Scalar::F32, Destination::HalfTexture),
                StartsWith("[1.0009766] a half float"));
    EXPECT_EQ(converted("'|b1'", "\1", Scalar::Unorm8, Destination::Texture), "[1]");
    EXPECT_THAT(converted("'<f4'", bytesOf(0.5F), Scalar::Bool), StartsWith("[1] a bool"));
    EXPECT_THAT(converted("'<f4'", bytesOf(0x1p64F), Scalar::U64), says("a.npy", "cannot hold"));
    EXPECT_THAT(converted("'<f4'", bytesOf(NAN), Scalar::I32), says("a.npy", "cannot hold nan"));
}

TEST_F(DataFiles, CsvWarnsOnlyOfDigitsThatAreLost) {
    EXPECT_EQ(read("a.csv", "0.1\n0.100000001\n1.000000014901161194e-01\n3.4028235e+38\n1e-45", floats),
              "[0.1,0.1,0.1,3.4028235e+38,1e-45]");
    EXPECT_THAT(read("a.csv", "16777217\n1e-60\n", floats),
                testing::EndsWith("2 numbers are rounded, so precision is lost"));
    EXPECT_THAT(read("a.csv", "70000", floats, Destination::HalfTexture),
                testing::EndsWith("1 number is out of range"));
}

/// Half of the numbers are at the ends of their type's range.
Data extremes(const Shape& shape, std::mt19937_64& random) {
    Data data(shape);
    for (std::size_t i = 0; i < shape.count; ++i)
        for (const Field& field : scalarsOf(shape.element))
            visitScalar(field.scalar, [&]<class T>(T) {
                using Range = std::numeric_limits<T>;
                const std::array ends{
                    T(Range::lowest()),   T(Range::max()),       T(Range::min()), T(Range::denorm_min()),
                    T(Range::infinity()), T(Range::quiet_NaN()), T(-0.0),         T(1)};
                const std::uint64_t bits = random();
                const T any = loadAs<T>(reinterpret_cast<const char*>(&bits));
                const T value = random() % 2 || std::isnan(any) ? ends.at(random() % ends.size()) : any;
                storeAs(data.at(i) + field.offset,
                        field.scalar == Scalar::Bool ? static_cast<T>(bits % 2) : value);
            });
    return data;
}

TEST_F(DataFiles, WhateverIsSavedReadsBackAndIsExactOrWarnedOf) {
    std::mt19937_64 random(13);
    std::vector<std::pair<Shape, Destination>> kinds;
    const auto side = [&] { return static_cast<int>(1 + random() % 9); };
    for (int round = 0; round < 3; ++round) {
        for (const TextureFormat& format : textureFormats())
            kinds.emplace_back(imageShape(format.scalar, format.channels, side(), side()),
                               Destination::Texture);
        for (const std::string& type : bufferTypeNames())
            kinds.emplace_back(arrayShape(*layoutOfType(type), side()), Destination::Buffer);
        kinds.emplace_back(arrayShape(structOf({"b", "B", "a:3"}), side()), Destination::Buffer);
        kinds.emplace_back(arrayShape(matrixLayout(Scalar::F32, 2, 3, 16, false), side()),
                           Destination::Buffer);
    }
    for (const auto& [shape, into] : kinds) {
        const Data data = extremes(shape, random);
        for (const std::string& extension :
             split(shape.width > 0 ? "npy csv bin png jpg bmp tga gif hdr exr" : "npy csv bin", ' ')) {
            SCOPED_TRACE(fmt::format("{} as {}: {}", shape.element.typeName, extension, toJson(data)));
            const std::string path = folder.path("a." + extension);
            const std::string warning = writeDataFile(path, data);
            Diagnostics doubts;
            const Data back = readDataFile(path, shape.element, into, &doubts);
            ASSERT_EQ(back.shape.count, shape.count);
            ASSERT_EQ(warning.empty(), back.bytes == data.bytes) << toJson(back);
            ASSERT_TRUE(warning.empty() || isImageFile(path));
            // An .hdr file rounds to a shared exponent, and 8 bits may round that back.
            ASSERT_TRUE(!warning.empty() || doubts.empty() || extension == "hdr") << doubts[0].message;
        }
    }
}

TEST_F(DataFiles, NpyThatCannotBeReadIsNamed) {
    EXPECT_THAT(read("a.npy", npy("'<f4'", "(1,)", "1234").replace(6, 1, "\4"), floats),
                says("a.npy", "version 4"));
    EXPECT_THAT(read("a.npy", "PK\3\4", floats), says("a.npy", ".npz"));
    EXPECT_THAT(read("a.npy", npy("'|O'", "(1,)", "12345678"), floats), says("a.npy", "'|O'"));
    EXPECT_THAT(read("a.npy", npy("[('a', '<f4', (65536, 65536, 65536, 65536))]", "(1,)", ""), floats),
                says("a.npy", "more than 1,048,576 numbers"));
    Layout padded = floats;
    padded.size = 1 << 30;
    EXPECT_THAT(read("a.npy", npy("'|u1'", "(5,)", "12345"), padded),
                says("a.npy", "limit for one resource"));
    EXPECT_THAT(read("a.bin", std::string(20, 'x'), padded), says("a.bin", "limit for one resource"));
    EXPECT_THAT(read("a.csv", "1\n2\n3\n4\n5", padded), says("a.csv", "limit for one resource"));
}

TEST_F(DataFiles, CsvTakesWhatSpreadsheetsWrite) {
    EXPECT_EQ(read("a.csv",
                   "\xEF\xBB\xBF"
                   "1,2\r\n3,4\r\n\r\n",
                   uints),
              "[1,2,3,4]");
    EXPECT_EQ(read("a.csv", "Run 1, Monday\n\"x\";\"y\"\n1,5;-2e1;\n", vectorLayout(Scalar::F32, 2)),
              "[[1.5,-20]]");
    EXPECT_EQ(read("a.csv", "# note\n1\t nan\r2\tinf", floats), R"([1,"nan",2,"inf"])");
    EXPECT_EQ(read("a.csv", "1,2\n# the end; really\n", uints), "[1,2]");
    EXPECT_EQ(read("a.csv", "18446744073709551615\n9007199254740993", vectorLayout(Scalar::U64, 1)),
              "[18446744073709551615,9007199254740993]");
}

TEST_F(DataFiles, AmbiguousCsvIsRefusedWithAFix) {
    EXPECT_THAT(read("a.csv", "id,value\n0,10\n1,20", uints), says("a.csv:1", "2 named columns (id, value)"));
    EXPECT_THAT(read("a.csv", "Title\n,value\n0,10", uints), says("a.csv:2", "keep only the columns"));
    EXPECT_THAT(read("a.csv", "value\n1,000\n2,500", uints), says("a.csv:1", "thousands separators"));
    for (const std::string cell : {"n/a", "NULL", "#DIV/0!", "#N/A", "Err:502"}) {
        EXPECT_THAT(read("a.csv", cell + "\n1", uints), says("a.csv:1", "missing value"));
        EXPECT_THAT(read("a.csv", "value\n" + cell + "\n1", uints), says("a.csv:2", "missing value"));
        EXPECT_THAT(read("a.csv", "1\n2\n" + cell, uints), says("a.csv:3", "missing value"));
    }
    EXPECT_EQ(read("a.csv", "#id,value\n0,10", uints), "[0,10]");
    EXPECT_EQ(read("a.csv", "Run 1, Monday\nvalue\n7", uints), "[7]");
    EXPECT_EQ(read("a.csv", "Na,K\n1,2", vectorLayout(Scalar::U32, 2)), "[[1,2]]");
}

TEST_F(DataFiles, BadFilesAreNamedWithTheirCause) {
    EXPECT_THAT(read("a.csv", "1\n2\n1.2.3", floats), says("a.csv:3", "'1.2.3' is not a number"));
    EXPECT_THAT(read("a.csv", "1,2\n3", uints), says("a.csv:2", "has 1 numbers"));
    EXPECT_THAT(read("a.csv", "1\n-1", uints), says("a.csv:2", "a uint cannot hold -1"));
    EXPECT_THAT(read("a.csv", "", uints), says("a.csv", "no numbers"));
    EXPECT_THAT(read("a.csv", "1,2,3", vectorLayout(Scalar::F32, 2)), says("a.csv", "do not divide"));
    EXPECT_THAT(read("a.bin", "12345", uints), says("a.bin", "do not divide"));
    EXPECT_THAT(read("a.npy", npy("'<f4'", "(4000000000, 4000000000)", "1234"), floats),
                says("a.npy", "cut short"));
    EXPECT_THAT(read("a.npy", npy("'<c8'", "(1,)", "12345678"), floats), says("a.npy", "'<c8'"));
    EXPECT_THAT(read("a.png", "not a picture", floats), says("a.png", "damaged"));
    EXPECT_THAT(read("a.exr", "not a picture", floats), says("a.exr", "cannot read"));
    EXPECT_THAT(read("a.tiff", "", floats), says("a.tiff", "use one of"));
    EXPECT_THAT(errorOf([&] { writeDataFile(folder.path("no/a.bin"), noise(arrayShape(uints, 1))); }),
                says("a.bin", "cannot write"));
}

TEST_F(DataFiles, ACutNpyFileIsAlwaysRefused) {
    const std::string whole = npy("[('a', '<u4'), ('b', '<f4', (2,))]", "(1,)", std::string(12, '\0'));
    for (std::size_t size = 0; size < whole.size(); size += 3)
        EXPECT_THAT(read("a.npy", whole.substr(0, size), floats), says("a.npy", "cut short"));
}

TEST_F(DataFiles, TextIsSavedAsItWasStored) {
    const std::string path = folder.write("a.comp", "\xEF\xBB\xBFone\r\ntwo\r\n");
    const TextFile file = readText(path);
    EXPECT_EQ(file.text, "one\ntwo\n");
    writeText(path, "three\n", file.style);
    EXPECT_EQ(readFile(path), "\xEF\xBB\xBFthree\r\n");
    EXPECT_EQ(listFolder(folder.path()), Names{"a.comp"});
    EXPECT_THAT(errorOf([&] { readText(folder.write("b.comp", "v\0"s)); }), says("b.comp", "not UTF-8"));
}

} // namespace
} // namespace gpulab::test
