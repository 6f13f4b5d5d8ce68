#include <gtest/gtest.h>

#include "support/support.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/parallel/session.hpp"

namespace tocsin::test {

const parallel::Communicator& world() {
    static const parallel::Session session;
    return session.world();
}

}  // namespace tocsin::test

int main(int argc, char** argv) {
    tocsin::log::start(tocsin::log::Level::error);
    if (!tocsin::test::world().is_root()) testing::GTEST_FLAG(brief) = true;
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
