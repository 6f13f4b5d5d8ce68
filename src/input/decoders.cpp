#include "decoders.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "tocsin/core/error.hpp"

namespace tocsin::input {
namespace {

constexpr std::size_t decoder_block_bytes = std::size_t{1} << 16;

/// A decoder's `step` moves the fronts of both spans past what it took and what it wrote.
struct Flow {
    std::span<char> in;
    std::span<char> out;
    bool is_last = false;
};

class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// Returns whether the input may end here.
    virtual bool step(Flow& flow) = 0;
};

class GzipDecoder : public Decoder {
public:
    explicit GzipDecoder(std::string name) : name_(std::move(name)) {
        constexpr int gzip_wrapper = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
    }
    ~GzipDecoder() override { inflateEnd(&stream_); }

    bool step(Flow& flow) override {
        stream_.next_in = reinterpret_cast<Bytef*>(flow.in.data());
        stream_.avail_in = static_cast<uInt>(flow.in.size());
        stream_.next_out = reinterpret_cast<Bytef*>(flow.out.data());
        stream_.avail_out = static_cast<uInt>(flow.out.size());
        const int status = inflate(&stream_, Z_NO_FLUSH);
        flow.in = flow.in.last(stream_.avail_in);
        flow.out = flow.out.last(stream_.avail_out);
        if (status == Z_STREAM_END) {
            inflateReset(&stream_);
        } else if (status != Z_OK && status != Z_BUF_ERROR) {
            throw bad_input("{} is a damaged gzip file: {}", name_,
                            stream_.msg != nullptr ? stream_.msg : zError(status));
        }
        return stream_.total_in == 0;
    }

private:
    std::string name_;
    z_stream stream_{};
};

class ZstdDecoder : public Decoder {
public:
    explicit ZstdDecoder(std::string name) : name_(std::move(name)) {
        if (!stream_) throw std::bad_alloc();
    }

    bool step(Flow& flow) override {
        if (between_frames_ && flow.in.empty()) return true;
        ZSTD_inBuffer in{flow.in.data(), flow.in.size(), 0};
        ZSTD_outBuffer out{flow.out.data(), flow.out.size(), 0};
        const std::size_t status = ZSTD_decompressStream(stream_.get(), &out, &in);
        if (ZSTD_isError(status) != 0) {
            throw bad_input("{} is a damaged zstd file: {}", name_, ZSTD_getErrorName(status));
        }
        flow.in = flow.in.subspan(in.pos);
        flow.out = flow.out.subspan(out.pos);
        between_frames_ = status == 0;
        return between_frames_;
    }

private:
    std::string name_;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    bool between_frames_ = true;
};

class CharsetDecoder : public Decoder {
public:
    explicit CharsetDecoder(const std::string& encoding)
        : from_(open_converter(encoding)), to_(open_converter("UTF-8")) {}

    bool step(Flow& flow) override {
        const char* in = flow.in.data();
        char* out = flow.out.data();
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, out + flow.out.size(), &in,
                       in + flow.in.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                       pivot_.data() + pivot_.size(), UBool{false},
                       static_cast<UBool>(flow.is_last), &status);
        flow.in = flow.in.subspan(in - flow.in.data());
        flow.out = flow.out.subspan(out - flow.out.data());
        if (status > U_ZERO_ERROR && status != U_BUFFER_OVERFLOW_ERROR) {
            throw bad_input("cannot decode the text: {}; check --encoding", u_errorName(status));
        }
        return true;
    }

private:
    static void mark_invalid(const void* /*context*/, UConverterToUnicodeArgs* arguments,
                             const char* /*bytes*/, std::int32_t /*length*/,
                             UConverterCallbackReason reason, UErrorCode* status) {
        if (reason > UCNV_IRREGULAR) return;
        *status = U_ZERO_ERROR;
        ucnv_cbToUWriteUChars(arguments, &undecodable, 1, 0, status);
    }

    static UConverter* open_converter(const std::string& encoding) {
        UErrorCode status = U_ZERO_ERROR;
        UConverter* converter = ucnv_open(encoding.c_str(), &status);
        if (converter == nullptr) {
            throw bad_input("--encoding '{}' is not known; try windows-1252, gb18030 or utf-16le",
                            encoding);
        }
        ucnv_setToUCallBack(converter, mark_invalid, nullptr, nullptr, nullptr, &status);
        return converter;
    }

    icu::LocalUConverterPointer from_;
    icu::LocalUConverterPointer to_;
    std::array<UChar, 4096> pivot_{};
    UChar* pivot_read_ = pivot_.data();
    UChar* pivot_written_ = pivot_.data();
};

ByteSource decoded(ByteSource source, std::shared_ptr<Decoder> decoder, const std::string& name) {
    auto block = std::make_shared<std::vector<char>>(decoder_block_bytes);
    Flow start{std::span(*block).first(0), {}};
    return [source = std::move(source), decoder = std::move(decoder), block, flow = start,
            name](std::span<char> buffer) mutable -> std::size_t {
        flow.out = buffer.first(std::min(buffer.size(), decoder_block_bytes * 16));
        while (true) {
            const bool may_end = decoder->step(flow);
            if (flow.out.data() != buffer.data()) return flow.out.data() - buffer.data();
            if (!flow.in.empty()) continue;
            if (flow.is_last && may_end) return 0;
            if (flow.is_last) throw bad_input("{} is cut short; copy or export it again", name);
            flow.in = std::span(*block).first(source(*block));
            flow.is_last = flow.in.empty();
        }
    };
}

}  // namespace

ByteSource gunzipped(ByteSource source, const std::string& name) {
    return decoded(std::move(source), std::make_shared<GzipDecoder>(name), name);
}

ByteSource unzstded(ByteSource source, const std::string& name) {
    return decoded(std::move(source), std::make_shared<ZstdDecoder>(name), name);
}

ByteSource as_utf8(ByteSource source, const std::string& encoding) {
    return decoded(std::move(source), std::make_shared<CharsetDecoder>(encoding), {});
}

}  // namespace tocsin::input
