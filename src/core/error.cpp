#include "tocsin/core/error.hpp"

#include <new>

namespace tocsin {

Error as_error(const std::exception& exception) {
    if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
    if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
        return failure("out of memory; give each rank more, or use more nodes");
    }
    return failure("{}", exception.what());
}

}  // namespace tocsin
