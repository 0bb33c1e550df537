#include "dbms/exchange/table_file.hpp"
#include "dbms/session/game.hpp"
#include "dbms/session/language.hpp"
#include "dbms/storage/files.hpp"
#include "shell/batch.hpp"
#include "shell/language.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

struct TranslateRequest {
    std::string world;
    std::string code;
    std::string output;
    bool prune = false;
    bool dry_run = false;
    Batch batch;
};

void list_gaps(const session::Language& language, const session::Language::Phrases& stale, const Batch& batch) {
    query::Result gaps{query::text_headings({"problem", "place", "source"})};
    for (const auto& [problem, phrases] : {std::pair("missing", &language.missing()), std::pair("stale", &stale)}) {
        for (const auto& [source, place] : *phrases) {
            gaps.rows.push_back({problem, place, source});
        }
    }
    batch.print(gaps);
}

/// Gives each text a row that says where it is. A stale row goes if it is blank, or if that is asked for.
void bring_up_to_date(query::World& world, const session::Language& language, const session::Language::Phrases& stale,
                      bool prune) {
    for (const auto& [source, place] : language.asked()) {
        world.connection().run("INSERT INTO translations (lang, source, place) VALUES (?1, ?2, ?3) "
                               "ON CONFLICT DO UPDATE SET place = ?3",
                               {language.code(), source, place});
    }
    for (const auto& [source, place] : stale) {
        world.connection().run("DELETE FROM translations WHERE lang = ? AND source = ? AND (text IS NULL OR ?)",
                               {language.code(), source, prune ? 1 : 0});
    }
    world.note_change();
}

void run_translate(const TranslateRequest& request) {
    session::Session session(request.world);
    query::World& world = session.world();
    std::string summary;
    session.transact(request.dry_run ? session::Access::read : session::Access::write, [&] {
        session::Language language(world, request.code);
        static_cast<void>(session::build_image(world, {.art = false, .translate = language.translator()}));
        const session::Language::Phrases stale = language.stale();
        summary = fmt::format("{}: {} missing, {} stale", language.code(),
                              exchange::counted(language.missing().size(), "text"), stale.size());
        if (request.dry_run) {
            list_gaps(language, stale, request.batch);
        } else {
            bring_up_to_date(world, language, stale, request.prune);
        }
        if (const catalog::Table& table = world.catalog().table("translations"); !request.output.empty()) {
            auto languages = exchange::by_language(world.catalog().rows(table));
            storage::write_file(request.output,
                                exchange::write_table(exchange::language_table(table), languages[language.code()]));
        }
    });
    session.on_note(summary);
}

} // namespace

Option language_option(std::string& code) {
    return {"--lang", &code, "The language, such as ru; game.lang by default", "CODE"};
}

void in_language(session::Session& session, const std::string& code, compiler::Options options,
                 const std::function<void(const compiler::Options&)>& build) {
    session.transact(session::Access::read, [&] {
        if (code.empty()) {
            build(options);
            return;
        }
        session::Language language(session.world(), code);
        language.require_known();
        options.translate = language.translator();
        build(options);
        if (const auto remark = language.remark()) {
            session.on_note(*remark);
        }
    });
}

Command translate_command() {
    auto request = std::make_shared<TranslateRequest>();
    return {"translate",
            "Give each text of the game a row in a language, and count those that are missing or stale",
            {world_option(request->world),
             {.names = "CODE", .target = &request->code, .help = "The language, such as ru or pt-br", .required = true},
             {"-o,--output", &request->output, "Also write the rows as CSV, for `import --lang` to bring back", "FILE"},
             {"--prune", &request->prune, "Delete the translations of texts that are gone"},
             {"--dry-run", &request->dry_run, "List the missing and the stale, and change nothing"},
             request->batch.format_option()},
            [request] { run_translate(*request); }};
}

} // namespace rpgdb::shell
