// Has OpenVDB write the files beside this one, which src/import/tests/grids.rs reads. They hold the same grids.
//
//     c++ -std=c++17 make.cpp -lopenvdb -ltbb -o make && ./make && gzip -9nf *.vdb

#include <fstream>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

using namespace openvdb;

template <typename Grid> typename Grid::Ptr puff(float factor) {
    auto grid = Grid::create();
    for (int x = -8; x < 3; x++)
        for (int y = 8; y < 17; y++)
            for (int z = 16; z < 25; z++)
                grid->tree().setValue({x, y, z}, typename Grid::ValueType(factor * (x + 9 + 2 * y + 4 * z)));
    grid->tree().setValueOff({-2, 20, 20}, typename Grid::ValueType(7.0f));
    auto transform = math::Transform::createLinearTransform(0.5);
    transform->postTranslate({1, 2, 3});
    grid->setTransform(transform);
    return grid;
}

// One leaf for each way in which inactive values are stored, and two inactive tiles.
FloatGrid::Ptr level_set() {
    const float inactive[7][3] = {{3, 3, 3},  {-3, -3, -3}, {-2, -2, -2}, {3, -3, 3},
                                  {3, -2, 3}, {2, -2, 2},   {2, -2, -1}};
    auto grid = FloatGrid::create(3);
    for (int x = 0; x < 56; x++)
        for (int y = 0; y < 8; y++)
            for (int z = 0; z < 8; z++)
                if (z < 2)
                    grid->tree().setValue({x, y, z}, z - 0.5f);
                else
                    grid->tree().setValueOff({x, y, z}, inactive[x / 8][y % 3]);
    grid->tree().addTile(1, {0, 8, 0}, -3, false);
    grid->tree().addTile(2, {128, 0, 0}, -3, false);
    grid->setGridClass(GRID_LEVEL_SET);
    return grid;
}

int main() {
    initialize();
    GridPtrVec grids;
    auto add = [&](const char* name, GridBase::Ptr grid, bool half = false) {
        grid->setName(name);
        grid->setSaveFloatAsHalf(half);
        grids.push_back(grid);
        return grid;
    };
    add("velocity", puff<Vec3SGrid>(1));
    add("wind", puff<Vec3SGrid>(1), true);
    add("flags", puff<Int32Grid>(1), true);
    add("heat", puff<FloatGrid>(2));
    auto density = add("density", puff<FloatGrid>(1));
    auto instance = [&](const char* name, math::MapBase* map) {
        add(name, density->copyGrid())->setTransform(std::make_shared<math::Transform>(math::MapBase::Ptr(map)));
    };
    instance("frustum", new math::NonlinearFrustumMap(BBoxd({0, 0, 0}, {9, 9, 9}), 0.5, 2));
    instance("uniform", new math::UniformScaleMap(2));
    instance("scale", new math::ScaleMap({1, 2, 3}));
    instance("translation", new math::TranslationMap({4, 5, 6}));
    instance("both", new math::ScaleTranslateMap({1, 2, 3}, {4, 5, 6}));
    instance("unitary", new math::UnitaryMap(math::Z_AXIS, M_PI / 2));
    instance("affine", new math::AffineMap(Mat4d(1., 2., 0., 0., 0., 1., 0., 0., 0., 3., 2., 0., 4., 5., 6., 1.)));
    add("saved as half", puff<FloatGrid>(1), true);
    add("half", puff<HalfGrid>(1));
    add("half saved as half", puff<HalfGrid>(1), true);
    add("double", puff<DoubleGrid>(1));
    add("twin", puff<FloatGrid>(3));
    add("twin", puff<FloatGrid>(4));
    add("level set", level_set());
    add("half level set", level_set(), true);
    add("empty", FloatGrid::create());

    auto tiles = FloatGrid::create();
    tiles->tree().addTile(1, {-8, 0, 0}, 2, true);
    tiles->tree().addTile(2, {0, 128, 256}, 0.5, true);
    tiles->tree().addTile(1, {-16, 0, 0}, 9, false);
    tiles->tree().addTile(3, {4096, 0, 0}, 9, false);
    add("tiles", tiles);
    auto vast = FloatGrid::create();
    vast->tree().addTile(3, {0, 0, 0}, 1, true);
    add("vast", vast);
    auto wide = FloatGrid::create();
    wide->tree().setValue({0, 0, 0}, 1);
    wide->tree().setValue({0, 1 << 20, 0}, 1);
    add("wide", wide);
    add("mask", BoolGrid::create());

    const uint32_t mask = io::COMPRESS_ACTIVE_MASK;
    const std::pair<std::string, uint32_t> kinds[] = {
        {"plain", 0}, {"zip", io::COMPRESS_ZIP | mask}, {"blosc", io::COMPRESS_BLOSC | mask}};
    for (auto [name, compression] : kinds) {
        io::File file(name + ".vdb");
        file.setCompression(compression);
        file.write(grids);
    }
    // A stream has no offsets by which to skip a grid.
    std::ofstream file("stream.vdb", std::ios::binary);
    io::Stream stream(file);
    stream.setCompression(mask);
    stream.write(grids);
}
