#include "support/expect_error.h"

#include "base/text.h"
#include "formats/codecs.h"

#include <cmath>

namespace gpulab::test {
namespace {

/// The numbers as a JSON list and any warnings, or else the error.
std::string csvNumbers(const std::string& text, Scalar scalar = Scalar::F32, int components = 1,
                       Severity mildest = Severity::Warning) {
    std::string json;
    const std::string error = errorOf([&] {
        codecs::Losses losses;
        const codecs::Array array =
            codecs::decodeCsv(text, vectorLayout(scalar, components), false, "a.csv", losses);
        json = toJson(array.numbers);
        for (const Diagnostic& doubt : array.doubts)
            if (doubt.severity <= mildest)
                json += " " + toString(doubt);
    });
    return json.empty() ? error : json;
}

TEST(Csv, ARowOfOnlyEmptyCellsIsNamed) {
    EXPECT_THAT(csvNumbers("x\ny\n\"\"\n\n"), says("a.csv:3", "empty"));
}

TEST(Csv, OneTableInManySpellings) {
    for (const char* text :
         {"1.5,-2\n1234.25,4", "x,y\n\n1.5, -2\n,\n1234.25,4,\n\n", "Results\n1.5,-2\n1234.25,4\n",
          "2024 results,,\nRun,3\nSaved:,2024-01-05\n\nx,y\n1.5,-2\n1234.25,4\n", "y,x\n-2,1.5\n4,1234.25\n",
          "x;y\n1,5;-2\n1234,25;4\n;\n", "1.5;-2\n1234.25;4\n", "x\ty\n1,5\t-2\n1.234,25\t4\n",
          "sep=|\nx|y\n1.5|-2\n1234.25|4\n", "\"sep=;\"\n1,5;\u22122\n1\u00A0234,25;4\n",
          "\"x, in \"\"m\"\"\",\"y\n(2)\"\n\"1.5\",\"-2\"\n\"1,234.25\",4\n", "\"1,5\",-2\n\"1234,25\",4\n",
          "On a 5\" disk\n,x,y\n,1.5,-2\n,1'234.25,4\n", "# \"note\n1.5e+00  -2.0e+00\n 1.23425e+03 4\n",
          "温度1,高さ\n1.5,-2\n1234.25,+4\n"})
        EXPECT_EQ(csvNumbers(text, Scalar::F32, 2), "[1.5,-2,1234.25,4]") << text;
}

TEST(Csv, ColumnNamesCountInACommentOrBesideUnits) {
    for (const char* text : {"# y x\n2 1\n", "# made today\n# y,x\n2,1\n", "y (m),x [m]\n2,1\n",
                             "y,x\nm,m\n2,1\n", "# two numbers\n1 2\n"})
        EXPECT_EQ(csvNumbers(text, Scalar::F32, 2), "[1,2]") << text;
}

TEST(Csv, AFirstRowThatIsNoNumberIsNamed) {
    for (const char* text : {"value\nEUR 5\n2\n", "the value\napprox 1.5\n2\n"})
        EXPECT_THAT(csvNumbers(text, Scalar::F32, 1, Severity::Note), says("a.csv:2", "gives no values"))
            << text;
}

TEST(Csv, OtherCellsTellWhatAMarkMeans) {
    EXPECT_EQ(csvNumbers("1.234;0,5"), "[1234,0.5]");
    EXPECT_EQ(csvNumbers("1.234;0.5"), "[1.234,0.5]");
    EXPECT_EQ(csvNumbers("\"1,234\",0.5"), "[1234,0.5]");
    EXPECT_EQ(csvNumbers("1,234\t0,125"), "[1.234,0.125]");
    EXPECT_EQ(csvNumbers("1,234;5"), "[1.234,5]");
    EXPECT_EQ(csvNumbers("1.234,5.5"), "[1.234,5.5]");
    EXPECT_EQ(csvNumbers("\"1,000\"\n\"2,000,000\"", Scalar::U32), "[1000,2000000]");
}

TEST(Csv, AnAmbiguousNumberIsNamedWithBothReadings) {
    EXPECT_THAT(csvNumbers("5\n\"1,234\""),
                says("a.csv:2", "'1,234' could be 1234 or, with a decimal mark, 1.234"));
    EXPECT_EQ(csvNumbers("5;6\n1.234;7.125"),
              "[5,6,1.234,7.125] a.csv:2: warning: '1.234' could be 1234 or, with a decimal mark, 1.234; "
              "write 1234 or 1.2340. It is read as 1.234");
    EXPECT_THAT(csvNumbers("1,234\t5"), testing::StartsWith("[1.234,5] a.csv:1: warning: '1,234' could be"));
    EXPECT_THAT(csvNumbers("1,000;7", Scalar::U32), says("a.csv:1", "'1,000' could be 1000"));
    EXPECT_THAT(csvNumbers("0,5;0.5;1,234"),
                testing::StartsWith("[0.5,0.5,1.234] a.csv:1: warning: '1,234'"));
    EXPECT_THAT(csvNumbers("1 234\n2 345"), says("a.csv:1", "'1 234' could be one number or several"));
}

TEST(Csv, OneColumnWithCommasNeedsASepLine) {
    EXPECT_THAT(csvNumbers("\n1,5\n2,25\n"),
                testing::StartsWith("[1,5,2,25] a.csv:2: warning: '1,5' could be one number or 2"));
    EXPECT_THAT(csvNumbers("1,5\n2,05\n"), says("a.csv:1", "'1,5' could be one number or 2"));
    EXPECT_THAT(csvNumbers("1,5\n2\n"), says("a.csv:1", "sep=;"));
    EXPECT_EQ(csvNumbers("1,5\n2,25\n", Scalar::U32), "[1,5,2,25]");
    EXPECT_THAT(csvNumbers("3\n2,25\n"), says("a.csv:2", "sep=;"));
    EXPECT_THAT(csvNumbers("value\n1,5\n2,25\n"), says("a.csv:1", "sep=;"));
    EXPECT_EQ(csvNumbers("sep=;\nvalue\n1,5\n2,25\n3"), "[1.5,2.25,3]");
    EXPECT_EQ(csvNumbers("sep=,\n1,5\n2,25\n"), "[1,5,2,25]");
    EXPECT_THAT(csvNumbers("1,000\n2,500\n", Scalar::U32), says("a.csv:1", "'1,000' could be one number"));
    EXPECT_THAT(csvNumbers("999\n2,500\n", Scalar::U32), says("a.csv:2", "thousands"));
    EXPECT_THAT(csvNumbers("100,200\n300,400\n", Scalar::U32),
                testing::StartsWith("[100,200,300,400] a.csv:1: warning: '100,200' could be one number"));
}

TEST(Csv, ANumberWithBothMarksIsNotSplitUnasked) {
    EXPECT_THAT(csvNumbers("price\n1,234.50\n2,145.60\n"), says("a.csv:1", "thousands separators"));
    EXPECT_THAT(csvNumbers("1,234.50\n2,045.60\n"), says("a.csv:1", "could be one number or 2"));
    EXPECT_THAT(csvNumbers("1.234,5\n2.345,6\n"),
                testing::StartsWith("[1.234,5,2.345,6] a.csv:1: warning: '1.234,5' could be one"));
    EXPECT_EQ(csvNumbers("sep=;\n1.234,5\n2.345,5\n"), "[1234.5,2345.5]");
    EXPECT_EQ(csvNumbers("1.5,234.5\n2,345\n"), "[1.5,234.5,2,345]");
}

TEST(Csv, ASpreadsheetsErrorInAnyLanguageIsNoComment) {
    for (const std::string cell : {"#WERT!", "#NV", "#N/D", "#¡DIV/0!", "#ЗНАЧ!", "#NOM?"})
        EXPECT_THAT(csvNumbers("1;2\n" + cell + ";4\n5;6\n"), says("a.csv:2", "is a missing value")) << cell;
    EXPECT_EQ(csvNumbers("1;2\n#3;4\n#wow!\n# A/B\n#####\n#1/2\n5;6\n"), "[1,2,5,6]");
}

TEST(Csv, NoValueIsLostUnannounced) {
    const auto told = [](const std::string& text) {
        return csvNumbers(text, Scalar::F32, 1, Severity::Note);
    };
    for (const std::string cell : {"\"\"", "########"}) {
        EXPECT_THAT(told("v\n1.5\n" + cell + "\n2.5\n"), says("a.csv:3", "missing value"));
        EXPECT_THAT(told("v\n1.5\n" + cell), says("a.csv:3", "missing value"));
    }
    for (const std::string row : {"", ",", "#5"})
        EXPECT_THAT(told("v\n1.5\n" + row + "\n2.5\n"),
                    testing::StartsWith("[1.5,2.5] a.csv:3: note: this row is empty"));
    EXPECT_THAT(told("v\n\n2.5\n"), testing::StartsWith("[2.5] a.csv:2: note"));
    EXPECT_THAT(told("v\nl.5\n2.5\n"), testing::StartsWith("[2.5] a.csv:2: note"));
    EXPECT_EQ(told("#####\n# Results\n#####\n\nv\n1.5\n2.5\n\n\n"), "[1.5,2.5]");
}

TEST(Csv, TakesSwitchesAndNamesAnEmptyColumn) {
    EXPECT_EQ(csvNumbers("TRUE\nFALSE\n1\n"), "[1,0,1]");
    EXPECT_EQ(csvNumbers("Y;X\n1;2\n", Scalar::F32, 2), "[2,1]");
    EXPECT_THAT(csvNumbers("x,y,z\n1.5,2000,\n", Scalar::F32, 3), says("a.csv:2", "no number under 'z'"));
}

TEST(Csv, SixtyFourBitsEndWhereTheyEnd) {
    EXPECT_EQ(csvNumbers("18446744073709551615", Scalar::U64), "[18446744073709551615]");
    EXPECT_THAT(csvNumbers("18446744073709551616", Scalar::U64), says("a.csv:1", "cannot hold"));
    EXPECT_THAT(csvNumbers("-9223372036854775809", Scalar::I64), says("a.csv:1", "an int64_t cannot hold"));
}

TEST(Csv, AFirstRowOfBadNumbersIsNoHeading) {
    for (const std::string cell :
         {"$5", "€5", "'5", "(5)", "5%", "5 kg", "-$5", "1.2.3", "１．５", "2024-01-05"})
        EXPECT_THAT(csvNumbers(cell + "\n6\n"), says("a.csv:1", "'" + cell + "' is not a number"));
    EXPECT_THAT(csvNumbers("name,value\nfirst,1\nsecond,2", Scalar::F32, 2), says("a.csv:2", "'first'"));
    EXPECT_THAT(csvNumbers(",2,3\n4,5,6"), says("a.csv:1", "a cell is empty"));
}

TEST(Csv, ACutFileIsNamed) {
    EXPECT_THAT(csvNumbers("1;2;3\n4;5;6\n7"), says("a.csv:3", "cut short"));
    EXPECT_THAT(csvNumbers("1.5,2,3\n4,5,"), says("a.csv:2", "cut short"));
    EXPECT_THAT(csvNumbers("\"a\nb\"\n\"1\"\n\"2"), says("a.csv:4", "never closes"));
}

TEST(Csv, NamesStayTextInASpreadsheet) {
    const std::vector<std::pair<std::string, std::string>> cells{
        {"mass", "mass"},    {"mark1", "mark1"},        {"dec", "dec"},      {"mar1", "'mar1"},
        {"SEPT2", "'SEPT2"}, {"True", "'True"},         {"inf", "'inf"},     {"none", "'none"},
        {"ID", "\"ID\""},    {"=sum(a1)", "'=sum(a1)"}, {"@name", "'@name"}, {"a,\"b", "\"a,\"\"b\""}};
    for (const auto& [name, cell] : cells) {
        Layout item{.kind = Layout::Kind::Struct, .children = {vectorLayout(Scalar::U32, 1)}};
        item.children[0].name = name;
        const std::string text = codecs::encodeCsv(Data(arrayShape(item, 2)));
        EXPECT_EQ(text, cell + "\n0\n0\n");
        EXPECT_EQ(csvNumbers(text), "[0,0]") << text;
    }
}

TEST(Csv, WhatWeWriteReadsBack) {
    Data data(imageShape(Scalar::F32, 1, 2, 2));
    for (std::size_t i = 0; i < 4; ++i)
        storeAs(data.at(i), static_cast<float>(i + 1));
    EXPECT_EQ(codecs::encodeCsv(data), "1.0,2\n3,4\n");
    EXPECT_EQ(csvNumbers(codecs::encodeCsv(data)), "[1,2,3,4]");
    storeAs(data.at(2), -INFINITY);
    EXPECT_EQ(codecs::encodeCsv(data), "1.0,2\n -inf,4\n");
    EXPECT_EQ(csvNumbers(codecs::encodeCsv(data)), R"([1,2,"-inf",4])");
}

} // namespace
} // namespace gpulab::test
