#include "tocsin/hierarchy/drawing.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "tocsin/output/text.hpp"

namespace tocsin::hierarchy {
namespace {

constexpr std::size_t most_items_shown = 8;
constexpr std::size_t most_branches_shown = 4;
constexpr int deepest_branch = 3;
constexpr std::size_t nodes_per_top_token = 10;

struct Members {
    ItemSpan items;
    ItemSpan tokens;
};

Members members_of(const Tokens& tokens, Symbol token) {
    const ItemSpan all = tokens.members(token);
    const std::size_t items = std::ranges::lower_bound(all, tokens.item_count()) - all.begin();
    return {all.first(items), all.subspan(items)};
}

ItemSpan at_most(ItemSpan symbols, std::size_t most) {
    return symbols.first(std::min(symbols.size(), most));
}

std::string heading(const Tokens& tokens, Symbol token) {
    return fmt::format("#{}: {} items in {} sets", tokens.number(token), tokens.size(token),
                       tokens.count(token));
}

class TreeDrawing {
public:
    TreeDrawing(const Tokens& tokens, const Names& names) : tokens_(tokens), names_(names) {}

    /// `indent` goes before the lines below the token's own.
    void add(Symbol token, const std::string& indent, int depth) {
        const auto [items, inner] = members_of(tokens_, token);
        text += heading(tokens_, token);
        if (!items.empty())
            text += "  " + output::join_names(names_, at_most(items, most_items_shown));
        if (items.size() > most_items_shown) {
            text += fmt::format(" + {} more", items.size() - most_items_shown);
        }
        if (!inner.empty() && opened_.contains(token)) {
            text += "  (as above)\n";
            return;
        }
        text += '\n';
        const ItemSpan shown = at_most(inner, depth < deepest_branch ? most_branches_shown : 0);
        if (!shown.empty()) opened_.insert(token);
        for (const Symbol branch : shown) {
            const bool is_last = branch == inner.back();
            text += indent + (is_last ? "└─ " : "├─ ");
            add(branch, indent + (is_last ? "   " : "│  "), depth + 1);
        }
        if (shown.size() < inner.size()) {
            text += fmt::format("{}└─ {} more within\n", indent, inner.size() - shown.size());
        }
    }

    std::string text;

private:
    const Tokens& tokens_;
    const Names& names_;
    absl::flat_hash_set<Symbol> opened_;
};

/// A line of a quoted label, in which Graphviz would expand backslashes and HTML entities. It also
/// refuses very long strings, so a long name is cut, between two characters.
std::string label_line(const std::string& name) {
    std::size_t length = std::min<std::size_t>(name.size(), 200);
    while (length < name.size() && (name[length] & 0xc0) == 0x80) ++length;
    const std::string line = absl::StrReplaceAll(output::printable(name.substr(0, length)),
                                                 {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
    return line + (length < name.size() ? "…\\l" : "\\l");
}

}  // namespace

std::string draw_tree(const Tokens& tokens, const Names& item_names, std::size_t top) {
    TreeDrawing tree(tokens, item_names);
    for (const Symbol token : tokens.top(top)) {
        tree.text += "  ";
        tree.add(token, "  ", 0);
    }
    return std::move(tree.text);
}

std::string draw_graph(const Tokens& tokens, const Names& item_names, std::size_t top) {
    std::string text = "digraph hierarchy {\n  rankdir=LR;\n  node [shape=box];\n";
    // Breadth first, so that the deepest tokens are left out if there are too many to lay out.
    std::vector<Symbol> nodes = tokens.top(top);
    absl::flat_hash_set<Symbol> drawn(nodes.begin(), nodes.end());
    for (std::size_t next = 0; next < nodes.size(); ++next) {
        const Symbol token = nodes[next];
        const auto [items, inner] = members_of(tokens, token);
        std::string label = label_line(heading(tokens, token));
        const ItemSpan shown = at_most(items, most_items_shown);
        for (const Item item : shown) label += label_line(item_names[item]);
        std::size_t left_out = items.size() - shown.size();
        for (const Symbol branch : inner) {
            if (nodes.size() < top * nodes_per_top_token && drawn.insert(branch).second) {
                nodes.push_back(branch);
            }
            if (drawn.contains(branch)) {
                text += fmt::format("  t{} -> t{};\n", tokens.number(token), tokens.number(branch));
            } else {
                ++left_out;
            }
        }
        if (left_out > 0) label += label_line(fmt::format("and {} more", left_out));
        text += fmt::format("  t{} [label=\"{}\"];\n", tokens.number(token), label);
    }
    return text + "}\n";
}

}  // namespace tocsin::hierarchy
