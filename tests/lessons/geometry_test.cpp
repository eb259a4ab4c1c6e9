// The two geometry lessons, against the same work done on the CPU.
#include "lesson_run.h"
#include "support/expect_error.h"

#include <cmath>
#include <gtest/gtest.h>
#include <numbers>

namespace gpulab::test {
namespace {

using Counts = std::vector<std::uint32_t>;

struct Star {
    float x, y, radius, brightness;
};

struct StarVertex {
    std::array<float, 4> position;
    std::array<float, 2> corner;
    float brightness;
    float padding;
};

std::vector<StarVertex> quadsOf(const std::vector<Star>& stars, float cutoff, float flare) {
    std::vector<StarVertex> vertices;
    const auto addQuad = [&](const Star& star, float across, float up) {
        for (const auto& [x, y] : {std::pair{-1.F, -1.F}, {1, -1}, {-1, 1}, {-1, 1}, {1, -1}, {1, 1}})
            vertices.push_back({{star.x + x * across, star.y + y * up, 0, 1}, {x, y}, star.brightness, 0});
    };
    for (const Star& star : stars) {
        if (star.brightness >= cutoff)
            addQuad(star, star.radius, star.radius);
        if (star.brightness >= std::max(cutoff, flare))
            addQuad(star, star.radius * 4, star.radius / 4);
    }
    return vertices;
}

/// Exactly, since each product is by a power of two. Past the end of `expected`, nothing may be written.
void expectVertices(const std::vector<StarVertex>& found, std::vector<StarVertex> expected) {
    ASSERT_GE(found.size(), expected.size());
    expected.resize(found.size());
    for (std::size_t i = 0; i < found.size(); ++i)
        ASSERT_EQ(std::tie(found[i].position, found[i].corner, found[i].brightness),
                  std::tie(expected[i].position, expected[i].corner, expected[i].brightness))
            << "vertex " << i;
}

TEST(GeometryAmplify, BothRoutesGiveTheSameVerticesInOrder) {
    LessonRun run("geometry-amplify", Version::Solution);
    // The last size needs all three levels of the scan.
    for (const auto& [n, cutoff, flare] :
         {std::tuple{1U, 0.F, 0.F}, {255, 1, 0}, {256, 0, 0}, {257, 0.75F, 0.25F}, {66'001, 0.25F, 0.875F}}) {
        SCOPED_TRACE(n);
        run.start({{"n", std::to_string(n)},
                   {"cutoff", fmt::format("{}", cutoff)},
                   {"flare", fmt::format("{}", flare)},
                   {"paint", "off"}});
        const std::vector<StarVertex> expected = quadsOf(run.buffer<Star>("stars"), cutoff, flare);
        const auto total = std::uint32_t(expected.size());
        EXPECT_EQ(run.buffer<std::uint32_t>("counts"), (Counts{n, total / 3, total}));
        EXPECT_EQ(run.buffer<std::uint32_t>("total"), Counts{total});
        for (const char* route : {"captured", "computed"}) {
            SCOPED_TRACE(route);
            expectVertices(run.buffer<StarVertex>(route), expected);
        }
    }
}

using Point = std::array<double, 3>;
using Facet = std::array<Point, 3>;

constexpr double degree = std::numbers::pi / 180;

std::vector<Facet> gem() {
    const auto top = [](int i) {
        return Point{0.55 * std::sin((45 * i + 22.5) * degree), 0.5,
                     0.55 * std::cos((45 * i + 22.5) * degree)};
    };
    const auto rim = [](int i) {
        return Point{0.9 * std::sin(45 * i * degree), 0.15, 0.9 * std::cos(45 * i * degree)};
    };
    std::vector<Facet> facets;
    for (int i = 0; i < 8; ++i) {
        facets.push_back({Point{0, 0.5, 0}, top(i), top(i + 1)});
        facets.push_back({top(i), rim(i + 1), top(i + 1)});
        facets.push_back({top(i), rim(i), rim(i + 1)});
        facets.push_back({rim(i), Point{0, -0.85, 0}, rim(i + 1)});
    }
    return facets;
}

/// A triangle as the geometry stage should emit it.
struct Shot {
    Facet corners;
    int facet = 0;
    int camera = 0;
    double light = 0;
};

Point seenBy(int camera, int cameras, const Point& point) {
    const double spin = 0.2;
    const double tilt = (80 - 150.0 * camera / std::max(cameras - 1, 1)) * degree;
    const auto [x, y, z] = point;
    const double near = z * std::cos(spin) - x * std::sin(spin);
    return {x * std::cos(spin) + z * std::sin(spin), y * std::cos(tilt) - near * std::sin(tilt),
            y * std::sin(tilt) + near * std::cos(tilt)};
}

/// The z of the unit normal.
double facing(const Facet& facet) {
    Point normal{};
    for (int axis = 0; axis < 3; ++axis)
        for (int k = 0; k < 3; ++k) {
            const Point& from = facet[k];
            const Point& to = facet[(k + 1) % 3];
            normal[axis] +=
                from[(axis + 1) % 3] * to[(axis + 2) % 3] - from[(axis + 2) % 3] * to[(axis + 1) % 3];
        }
    return normal[2] / std::hypot(normal[0], normal[1], normal[2]);
}

/// In the order that OpenGL promises: by input primitive, and then by invocation.
std::vector<Shot> shotsOf(int cameras, double gap, bool cull) {
    std::vector<Shot> shots;
    const std::vector<Facet> facets = gem();
    for (int facet = 0; facet < int(facets.size()); ++facet)
        for (int camera = 0; camera < cameras; ++camera) {
            Facet seen = facets[facet];
            for (Point& corner : seen)
                corner = seenBy(camera, cameras, corner);
            const double towards = facing(seen);
            if (cull && towards <= 0)
                continue;
            for (int axis = 0; axis < 3; ++axis) {
                const double centre = (seen[0][axis] + seen[1][axis] + seen[2][axis]) / 3;
                for (Point& corner : seen)
                    corner[axis] = std::lerp(corner[axis], centre, gap) * (axis == 2 ? -1 : 1);
            }
            shots.push_back({seen, facet, camera, 0.6 + 0.4 * towards});
        }
    return shots;
}

/// How far a point lies inside a triangle of either winding; negative outside.
double depthInside(const Facet& corners, double x, double y) {
    double least = 1;
    double most = -1;
    for (int k = 0; k < 3; ++k) {
        const Point& from = corners[k];
        const double across = corners[(k + 1) % 3][0] - from[0];
        const double up = corners[(k + 1) % 3][1] - from[1];
        const double left = (across * (y - from[1]) - up * (x - from[0])) / std::hypot(across, up);
        least = std::min(least, left);
        most = std::max(most, left);
    }
    return std::max(least, -most);
}

/// Nothing within `margin` of an edge, where rasterisers may differ.
std::optional<Point> colourAt(const std::vector<Shot>& shots, int camera, double x, double y, double margin) {
    const Shot* nearest = nullptr;
    for (const Shot& shot : shots) {
        if (shot.camera != camera)
            continue;
        const double inside = depthInside(shot.corners, x, y);
        if (std::abs(inside) < margin)
            return std::nullopt;
        // The gem is convex, so at most two facets overlap, and the one that faces the camera is nearer.
        if (inside > 0 && (!nearest || shot.light > nearest->light))
            nearest = &shot;
    }
    Point colour{0.07, 0.09, 0.14};
    for (int channel = 0; nearest && channel < 3; ++channel)
        colour[channel] =
            nearest->light * (0.6 + 0.4 * std::cos(137.5 * degree * nearest->facet - 2.1 * channel));
    return colour;
}

class GeometryLayers : public testing::TestWithParam<std::tuple<int, double, bool>> {
protected:
    void SetUp() override {
        const auto [cameras, gap, cull] = GetParam();
        run_.start({{"cameras", std::to_string(cameras)},
                    {"gap", fmt::format("{}", gap)},
                    {"cull", cull ? "on" : "off"}});
        shots_ = shotsOf(cameras, gap, cull);
    }

    LessonRun run_{"geometry-layers", Version::Solution};
    std::vector<Shot> shots_;
};

TEST_P(GeometryLayers, CapturesEachFacetForEachCamera) {
    const auto triangles = std::uint32_t(shots_.size());
    ASSERT_EQ(run_.buffer<std::uint32_t>("counts"), (Counts{32, triangles, 3 * triangles}));
    // The position, the light, and padding.
    const auto found = run_.buffer<std::array<float, 8>>("captured");
    for (std::size_t i = 0; i < 3 * shots_.size(); ++i) {
        const Shot& shot = shots_[i / 3];
        const Point& corner = shot.corners[i % 3];
        const double expected[]{corner[0], corner[1], corner[2], 1, shot.light};
        for (int k = 0; k < 5; ++k)
            ASSERT_NEAR(found[i][k], expected[k], 1e-4) << "number " << k << " of vertex " << i;
    }
}

TEST_P(GeometryLayers, PaintsEachLayerByPrimitive) {
    constexpr int side = 256;
    constexpr int stride = 5;
    const auto texels = run_.buffer<std::array<std::uint8_t, 4>>("shots");
    ASSERT_EQ(texels.size(), std::size_t(std::get<0>(GetParam()) * side * side));
    std::size_t compared = 0;
    for (std::size_t i = 0; i < texels.size(); i += stride) {
        const int column = int(i % side);
        const int row = int(i / side % side);
        const int layer = int(i / side / side);
        const std::optional<Point> colour =
            colourAt(shots_, layer, (2.0 * column + 1) / side - 1, 1 - (2.0 * row + 1) / side, 0.5 / side);
        compared += colour.has_value();
        for (int channel = 0; colour && channel < 3; ++channel)
            ASSERT_NEAR(texels[i][channel], 255 * (*colour)[channel], 1.5)
                << "channel " << channel << " at (" << column << ", " << row << ") of layer " << layer;
    }
    EXPECT_GT(compared, texels.size() / stride * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(, GeometryLayers,
                         testing::Values(std::tuple{6, 0.12, true}, std::tuple{3, 0.4, false},
                                         std::tuple{1, 0.0, false}, std::tuple{32, 0.0, true}));

TEST(GeometryLayersProfile, RefusesA33rdCamera) {
    LessonRun run("geometry-layers", Version::Solution);
    EXPECT_THAT(errorOf([&] { run.start({{"cameras", "33"}}); }), says("cameras.geom:7", "32"));
}

} // namespace
} // namespace gpulab::test
