#pragma once

#include "command.hpp"

// Each is defined in the file of its name.
namespace tocsin::cli {

std::unique_ptr<Command> make_encode();
std::unique_ptr<Command> make_evaluate();
std::unique_ptr<Command> make_hierarchy();
std::unique_ptr<Command> make_inspect();
std::unique_ptr<Command> make_mine();
std::unique_ptr<Command> make_resume();
std::unique_ptr<Command> make_score();
std::unique_ptr<Command> make_simulate();
std::unique_ptr<Command> make_tables();

}  // namespace tocsin::cli
