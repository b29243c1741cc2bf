package dev.sortie.benchmark.workloads;

import static dev.sortie.benchmark.data.Tables.SALES;
import static dev.sortie.benchmark.workloads.SortKey.Type.DATE;
import static dev.sortie.benchmark.workloads.SortKey.Type.MONEY;
import static dev.sortie.benchmark.workloads.SortKey.Type.TEXT;
import static dev.sortie.benchmark.workloads.SortKey.Type.TIME;
import static dev.sortie.benchmark.workloads.SortKey.ascending;
import static dev.sortie.benchmark.workloads.SortKey.descending;
import static dev.sortie.benchmark.workloads.SortTask.sort;
import static dev.sortie.benchmark.workloads.WorkloadGroup.CORE;
import static dev.sortie.benchmark.workloads.WorkloadGroup.FORMATS;
import static dev.sortie.benchmark.workloads.WorkloadGroup.SHAPES;
import static dev.sortie.benchmark.workloads.WorkloadGroup.TYPES;

import dev.sortie.benchmark.data.Events;
import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.data.RandomLines;
import dev.sortie.benchmark.data.RandomValues;
import dev.sortie.benchmark.data.Tables;
import dev.sortie.benchmark.data.Urls;
import dev.sortie.benchmark.workloads.SortKey.Type;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** The benchmark's workloads. To add one, add a constant: the competitors and the verifier work from its task. */
public enum Workload {
    LINES(CORE, "100-byte lines", sort(new RandomLines(100))),
    URLS(CORE, "URLs with long common prefixes", sort(new Urls())),
    NDJSON(CORE, "NDJSON by timestamp", sort(new Events(), ascending("ts", TIME))),
    NDJSON_TWO_KEYS(
            CORE,
            "NDJSON by country, amount descending",
            sort(new Events(), ascending("user.country", TEXT), descending("amount", MONEY))),
    CSV(CORE, "CSV by date, price descending", sort(SALES, ascending("date", DATE), descending("price", MONEY))),
    LINES_256MB(CORE, "100-byte lines, 256 MB of memory", LINES.task.withinMebibytes(256)),
    NDJSON_256MB(CORE, "NDJSON by timestamp, 256 MB of memory", NDJSON.task.withinMebibytes(256)),
    NDJSON_LIMIT(CORE, "NDJSON by timestamp, first 100", NDJSON.task.first(100)),

    COLLATION("German words, text(de)", Type.GERMAN, Format.CSV, RandomValues::germanWord),
    IGNORE_CASE("Words, ignore-case", Type.ANY_CASE, Format.CSV, RandomValues::word),
    NATURAL("Numbered names, natural", Type.NATURAL, Format.CSV, RandomValues::numberedName),
    SEMVER("Versions with pre-releases, semver", Type.SEMVER, Format.CSV, RandomValues::version),
    IP("IPv4 addresses, ip", Type.IPV4, Format.CSV, RandomValues::ipv4),
    SIZE("Sizes like 1.5M, size", Type.SIZE, Format.CSV, RandomValues::size),
    INTEGER("63-bit ids", Type.INTEGER, Format.CSV, random -> random.nextLong(Long.MAX_VALUE)),
    SCIENTIFIC("Numbers like -1.234567e-12", Type.SCIENTIFIC, Format.CSV, RandomValues::scientific),
    CURRENCY("Numbers like $1,234.50", Type.DOLLARS, Format.TSV, RandomValues::dollars),
    DECIMAL_COMMA(
            "Numbers like 1.234,50, number(decimal-comma)",
            Type.DECIMAL_COMMA,
            Format.SEMICOLONS,
            RandomValues::decimalComma),
    TIME_PATTERN("Times, time(dd/MM/yyyy HH:mm)", Type.DAY_FIRST_TIME, Format.CSV, RandomValues::dayFirstTime),
    DATE_SPELLING("Dates like 31-Jan-2024", Type.NAMED_MONTH, Format.CSV, RandomValues::namedMonth),
    INVALID_LAST(
            "Numbers with 1% invalid values, invalid=last", Type.DIRTY_MONEY, Format.CSV, RandomValues::dirtyMoney),

    TSV(FORMATS, "TSV", CSV.task.on(SALES.as("sales.tsv", Format.TSV))),
    SPREADSHEET(
            FORMATS,
            "CSV with semicolons, a title and CRLF",
            CSV.task.on(SALES.as("spreadsheet.csv", Format.SPREADSHEET))),
    QUOTED_CSV(FORMATS, "CSV with quoted cells", CSV.task.on(Tables.QUOTED_SALES)),
    TEXT_COLUMN(
            FORMATS, "Text by a column number", sort(SALES.as("sales.txt", Format.TEXT), ascending("customer", TEXT))),
    JSON_ARRAY(
            FORMATS,
            "A pretty-printed JSON array",
            sort(Tables.ORDERS, ascending("date", DATE), descending("cents", Type.INTEGER))
                    .from(FileEncoding.JSON_ARRAY)),
    UTF_16(FORMATS, "TSV in UTF-16", CSV.task.on(Tables.GERMAN_SALES).from(FileEncoding.UTF_16)),
    GZIP_IN(FORMATS, "CSV from gzip", CSV.task.from(FileEncoding.GZIP)),
    ZSTD_IN(FORMATS, "CSV from zstd", CSV.task.from(FileEncoding.ZSTD)),
    GZIP_OUT(FORMATS, "CSV to gzip", CSV.task.to(FileEncoding.GZIP)),
    ZSTD_OUT(FORMATS, "CSV to zstd", CSV.task.to(FileEncoding.ZSTD)),

    TINY_RECORDS(SHAPES, "8-byte lines", sort(new RandomLines(8))),
    HUGE_RECORDS(SHAPES, "100 KB lines", sort(new RandomLines(100_000))),
    WIDE_NDJSON(SHAPES, "NDJSON by the last of 100 fields", sort(Tables.WIDE, ascending(Tables.KEY, TEXT))),
    ESCAPED_KEYS(SHAPES, "NDJSON by escaped and non-ASCII text", KeyDistributions.ESCAPED),
    ALL_QUOTED(SHAPES, "CSV with every cell quoted", CSV.task.on(SALES.as("all-quoted.csv", Format.ALL_QUOTED_CSV))),
    SORTED(SHAPES, "Sorted input", KeyDistributions.SORTED),
    REVERSED(SHAPES, "Reversed input", KeyDistributions.REVERSED),
    NEARLY_SORTED(SHAPES, "Sorted input with 1% out of place", KeyDistributions.NEARLY_SORTED),
    EQUAL_KEYS(SHAPES, "All keys equal", KeyDistributions.EQUAL),
    TEN_KEYS(SHAPES, "Ten distinct keys", KeyDistributions.TEN_KEYS),
    ZIPF(SHAPES, "Keys with Zipf skew", KeyDistributions.ZIPF),
    LONG_PREFIX(SHAPES, "Keys with a 1 KB common prefix", KeyDistributions.LONG_PREFIX),
    FIVE_KEYS(
            SHAPES,
            "CSV by five keys",
            sort(
                    SALES,
                    ascending("country", TEXT),
                    descending("quantity", Type.INTEGER),
                    ascending("date", DATE),
                    descending("price", MONEY),
                    ascending("customer", TEXT))),
    UNIQUE(SHAPES, "CSV, unique among 100,000 keys", KeyDistributions.REPEATED.onePerKey()),
    CSV_LIMIT(SHAPES, "CSV by date, price descending, first 10,000", CSV.task.first(10_000));

    public final WorkloadGroup group;
    public final String title;
    public final SortTask task;

    Workload(WorkloadGroup group, String title, SortTask task) {
        this.group = group;
        this.title = title;
        this.task = task;
    }

    /** A workload for one key type: a table sorted by one column that {@code values} generates. */
    Workload(String title, Type type, Format format, Function<RandomGenerator, Object> values) {
        this(TYPES, title, sort(Tables.withKeyColumn(type, format, values), ascending(Tables.KEY, type)));
    }

    /** Whether this counts towards the headline mean: a core workload with neither a memory limit nor a row limit. */
    public boolean isHeadline() {
        return group == CORE && task.memoryMebibytes().isEmpty() && task.limit().isEmpty();
    }
}
