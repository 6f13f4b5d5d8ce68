#include "tocsin/store/hdf5_file.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "array_types.hpp"

// Only the latest file format with Fletcher-32 on every dataset, and no variable-length strings,
// turns every flipped bit into an error.
namespace tocsin::store {
namespace {

constexpr const char* version_attribute = "format_version";
constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

struct Hdf5Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string innermost_cause() {
    std::string cause = "unknown HDF5 error";
    const auto take_first = [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return herr_t{0};
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &cause);
    return cause;
}

template <typename Result>
Result check(Result result) {
    if (result < 0) throw Hdf5Error(innermost_cause());
    return result;
}

/// Owns an HDF5 identifier of any kind.
class Handle {
public:
    explicit Handle(hid_t id) : id_(check(id)) {}
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    ~Handle() {
        if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
    }

    operator hid_t() const { return id_; }

    /// Closing flushes, so a writer must see its result.
    void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

private:
    hid_t id_;
};

hid_t native_type(const Array& array) {
    const std::array types{H5T_NATIVE_UINT8, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64,
                           H5T_NATIVE_INT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    static_assert(types.size() == std::variant_size_v<Array>);
    return types[array.index()];
}

Handle file_access() {
    // HDF5's clean-up at exit crashes on a file that it failed to close, as on a full disk.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    Handle access(H5Pcreate(H5P_FILE_ACCESS));
    // The run folder has its own lock, and HDF5's fails on some parallel file systems.
    check(H5Pset_file_locking(access, false, true));
    return access;
}

void write_array(hid_t file, const std::string& name, const Array& array) {
    const hid_t type = native_type(array);
    const hsize_t length = std::visit([](const auto& values) { return values.size(); }, array);
    const void* data =
        std::visit([](const auto& values) -> const void* { return values.data(); }, array);

    const Handle links(H5Pcreate(H5P_LINK_CREATE));
    check(H5Pset_create_intermediate_group(links, 1));
    const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_obj_track_times(layout, false));
    if (length > 0) {
        const hsize_t chunk = std::min<hsize_t>(length, chunk_bytes / H5Tget_size(type));
        check(H5Pset_chunk(layout, 1, &chunk));
        check(H5Pset_fletcher32(layout));
    }
    const Handle space(H5Screate_simple(1, &length, nullptr));
    Handle dataset(H5Dcreate2(file, name.c_str(), type, space, links, layout, H5P_DEFAULT));
    if (length > 0) check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
    dataset.close();
}

Array read_array(hid_t dataset) {
    const Handle stored_type(H5Dget_type(dataset));
    const Handle type(H5Tget_native_type(stored_type, H5T_DIR_ASCEND));
    const Handle space(H5Dget_space(dataset));
    for (Array& array : empty_arrays()) {
        if (check(H5Tequal(type, native_type(array))) == 0) continue;
        const auto read = [&](auto& values) {
            values.resize(check(H5Sget_simple_extent_npoints(space)));
            if (values.empty()) return;
            check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
        };
        std::visit(read, array);
        return std::move(array);
    }
    throw Hdf5Error("a dataset has an unknown type");
}

Names link_names(hid_t file) {
    Names names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* found) {
        static_cast<Names*>(found)->emplace_back(name);
        return herr_t{0};
    };
    check(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, collect, &names));
    return names;
}

void refuse_other_versions(hid_t file, const std::filesystem::path& path) {
    const Handle attribute(H5Aopen(file, version_attribute, H5P_DEFAULT));
    const Handle space(H5Aget_space(attribute));
    if (H5Sget_simple_extent_npoints(space) != 1) throw Hdf5Error("format_version is no number");
    std::int64_t version = 0;
    check(H5Aread(attribute, H5T_NATIVE_INT64, &version));
    if (version != format_version) {
        throw bad_input("{} has format_version {}, and this tocsin reads {}; use a newer release",
                        path.string(), version, format_version);
    }
}

}  // namespace

void write_hdf5(const std::filesystem::path& path, const Arrays& arrays) try {
    const Handle access = file_access();
    // Pinned, so that a file written with a later library still opens with HDF5 1.10.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    errno = 0;
    Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
    const Handle scalar(H5Screate(H5S_SCALAR));
    Handle version(
        H5Acreate2(file, version_attribute, H5T_NATIVE_INT64, scalar, H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(version, H5T_NATIVE_INT64, &format_version));
    version.close();
    for (const auto& [name, array] : arrays.by_name()) write_array(file, name, array);
    file.close();
} catch (const Hdf5Error& error) {
    throw failure("cannot write {}: {}", path.string(),
                  errno != 0 ? std::strerror(errno) : error.what());
}

Arrays read_hdf5(const std::filesystem::path& path) try {
    const Handle access = file_access();
    const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
    refuse_other_versions(file, path);
    Arrays arrays;
    for (const std::string& name : link_names(file)) {
        const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
        if (H5Iget_type(object) == H5I_DATASET) arrays.by_name()[name] = read_array(object);
    }
    return arrays;
} catch (const Hdf5Error& error) {
    throw DamagedFile(bad_input("{} is damaged or unreadable: {}", path.string(), error.what()));
}

}  // namespace tocsin::store
