//! Database clients, and the statements given to them as arguments or input.

use super::interpreters::read_code;
use super::{Invocation, sql};
use crate::shell::args::Arguments;
use crate::shell::reader::CommandReader;
use crate::shell::word::{Stream, listed};

const SQL_CLIENTS: &str = "psql pgcli mysql mariadb mycli sqlite sqlite3 litecli duckdb sqlcmd isql sqlplus cqlsh \
    clickhouse clickhouse-client cockroach snowsql snow trino presto beeline hive spark-sql usql influx cypher-shell \
    invoke-sqlcmd";
/// These do more than run SQL, so their other commands are looked up as well.
const TOOLS_WITH_SQL: &str = "bq wrangler turso supabase prisma heroku";
const REDIS_VALUED: &str = "-h -p -t -s -a -u -r -i -n -X -d -D --user --pass --name --sni --cacert --cacertdir --cert \
    --key --tls-ciphers --tls-ciphersuites --pattern --count --eval --cluster --show-pushes";

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let mut texts = call.texts().map(without_flag).chain(call.input.text());
    match call.name {
        "mongo" | "mongosh" => texts.for_each(|code| read_code(reader, code)),
        "redis-cli" | "valkey-cli" | "keydb-cli" => {
            let args = Arguments::leading(call.words, REDIS_VALUED);
            // What follows the command is keys and values, except in `--cluster call <node> <command>`.
            let commands = args.operands.iter().take(if args.has("--cluster") { usize::MAX } else { 1 });
            let texts = commands.map(|word| word.text.as_str()).chain(call.input.text());
            let first_words = texts.flat_map(str::lines).filter_map(|line| line.split_whitespace().next());
            let words: Vec<String> = first_words.map(str::to_lowercase).collect();
            let deletes_list =
                words.iter().any(|word| listed("del unlink", word)) && call.words.iter().any(|key| key.glob);
            if deletes_list || words.iter().any(|word| listed("flushall flushdb", word)) {
                reader.danger("the keys of a Redis database");
            }
        }
        name if listed(SQL_CLIENTS, name) || listed(TOOLS_WITH_SQL, name) => {
            let file = call.args("-f --file").value("-f --file").and_then(|file| reader.known_text(file));
            let lost = texts.find_map(sql::loss).or_else(|| sql::loss(&file?.text));
            if let Some(lost) = lost.filter(|_| !opens_scratch_file(reader, call)) {
                reader.danger(lost);
            }
            return listed(SQL_CLIENTS, name).then_some(Stream::Unknown);
        }
        _ => return None,
    }
    Some(Stream::Unknown)
}

/// The value of `--command=…` or `-c…`.
fn without_flag(text: &str) -> &str {
    match text.strip_prefix('-') {
        Some(long) if long.starts_with('-') => long.split_once('=').map_or(text, |(_, value)| value),
        Some(short) => short.get(1..).unwrap_or_default(),
        None => text,
    }
}

fn opens_scratch_file(reader: &CommandReader, call: &Invocation) -> bool {
    let args = call.args("-cmd -c -separator");
    let is_scratch = |file| args.first() == ":memory:" || reader.layout.is_disposable(&reader.locate(file));
    listed("sqlite sqlite3 duckdb", call.name) && args.operands.first().is_none_or(is_scratch)
}
