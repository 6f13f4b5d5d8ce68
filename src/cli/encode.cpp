#include "commands.hpp"
#include "input_options.hpp"
#include "tocsin/apply/decoder.hpp"
#include "tocsin/apply/encoded_text.hpp"
#include "tocsin/apply/run_model.hpp"
#include "tocsin/output/text.hpp"
#include "tocsin/store/staged_file.hpp"

namespace tocsin::cli {
namespace {

class Encode : public Command {
public:
    void declare(Options& options) override {
        options.text("run", run_, "RUN", "Folder of a finished run of `hierarchy` or `mine`");
        options.flag("--decode", decodes_, "Read encoded sets, and print their items");
        options.choice<Format>(
            "--format", format_, "What to print; dat only with --decode",
            {{"jsonl", Format::jsonl}, {"svmlight", Format::svmlight}, {"dat", Format::dat}});
        options.text("--names", names_file_, "FILE",
                     "The meaning of the SVMlight columns: written, or read by --decode");
        options.text("--rows", rows_file_, "FILE", "Write each set's station and start, for a log");
        options.flag("--overwrite", overwrite_, "Let --names and --rows replace a file");
        declare_input(options, input_);
    }

    void run(const parallel::Communicator& ranks, const Names& /*arguments*/) override {
        ranks.on_root([&] { check_options(); });
        const apply::RunModel model = apply::load_run(ranks, run_, {"hierarchy", "mine"});
        const auto encoder = apply::Encoder::of_run(model);
        if (decodes_) {
            return ranks.on_root([&] {
                apply::decode(*encoder, model.info.item_names,
                              {input_.files, input_.encoding, names_file_, format_ == Format::dat},
                              output::print);
            });
        }
        input::Transactions read = apply::read_like_run(ranks, model.info, input_);
        apply::number_items_like_run(read, model.info);
        if (!rows_file_.empty()) {
            if (!read.is_log()) throw bad_input("--rows needs an alarm log; sets keep their order");
            write_file(ranks, rows_file_, apply::row_names(read));
        }
        if (!names_file_.empty()) {
            write_file(ranks, names_file_,
                       ranks.is_root() ? apply::column_names(*encoder, read.item_names) : "");
        }
        const Ragged<apply::Symbol> sets = encoder->encode(read.sets);
        ranks.stream_to_root(format_ == Format::svmlight
                                 ? apply::as_svmlight(apply::Columns(*encoder), sets)
                                 : apply::as_json_lines(*encoder, read.item_names, sets),
                             output::print);
    }

private:
    enum class Format { jsonl, svmlight, dat };

    void check_options() const {
        if (decodes_) {
            if (!rows_file_.empty()) throw bad_input("--rows does not go with --decode");
            return;
        }
        if (format_ == Format::dat) throw bad_input("--format dat goes only with --decode");
        if (format_ == Format::svmlight && names_file_.empty()) {
            throw bad_input("--format svmlight needs --names FILE, to say what the columns mean");
        }
        if (!names_file_.empty() && names_file_ == rows_file_) {
            throw bad_input("--names and --rows need a file each");
        }
        for (const std::filesystem::path& file : {names_file_, rows_file_}) {
            if (overwrite_ || !std::filesystem::exists(file)) continue;
            throw bad_input("{} exists; choose another name, or replace it with --overwrite",
                            file.string());
        }
    }

    static void write_file(const parallel::Communicator& ranks, const std::filesystem::path& path,
                           std::string_view my_text) {
        std::optional<store::StagedFile> staged;
        ranks.on_root([&] { staged.emplace(path); });
        ranks.stream_to_root(my_text, [&](std::string_view text) { staged->append(text); });
        ranks.on_root([&] { staged->commit(); });
    }

    std::filesystem::path run_;
    input::InputOptions input_;
    bool decodes_ = false;
    Format format_ = Format::jsonl;
    std::filesystem::path names_file_;
    std::filesystem::path rows_file_;
    bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> make_encode() { return std::make_unique<Encode>(); }

}  // namespace tocsin::cli
