#pragma once

#include <string>

#include "tocsin/core/names.hpp"
#include "tocsin/hierarchy/tokens.hpp"

// Pictures of the `top` tokens that shorten the sets most. Both say where they leave something out.
namespace tocsin::hierarchy {

/// An indented tree for a terminal.
[[nodiscard]] std::string draw_tree(const Tokens& tokens, const Names& item_names, std::size_t top);

/// A Graphviz graph, with an arrow from each token to those within it.
[[nodiscard]] std::string draw_graph(const Tokens& tokens, const Names& item_names,
                                     std::size_t top);

}  // namespace tocsin::hierarchy
