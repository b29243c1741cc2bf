package dev.sortie.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.TreeMap;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The parameters of a sort as options. They stay text, for the one parser to read. */
final class SortOptions {
    @Option(
            names = {"-b", "--by"},
            paramLabel = "KEYS",
            description = {
                "Keys, parted by commas. The default is the whole record.",
                "A key is FIELD[:TYPE][:desc][:nulls-first][:ignore-case].",
                "FIELD is a JSON path, a column's name or its number.",
                "Numbers and times are inferred. TYPE is text, text(de), number, time, time(PATTERN), natural, semver, ip or size."
            })
    private List<String> by = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "ndjson, json, csv, tsv or text. The default goes by the extension, or else the content.")
    private List<String> format = new ArrayList<>();

    @Option(
            names = {"-t", "--delimiter"},
            paramLabel = "CHAR",
            description = "One character, or tab.")
    private List<String> delimiter = new ArrayList<>();

    @Option(
            names = "--header",
            paramLabel = "true|false",
            arity = "0..1",
            fallbackValue = "true",
            preprocessor = Attached.class,
            description = "Whether a header row names the columns and stays on top.")
    private List<String> header = new ArrayList<>();

    @Option(names = "--quote", paramLabel = "none", description = "Make \" an ordinary character.")
    private List<String> quote = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Keep only the first N records.")
    private List<String> limit = new ArrayList<>();

    @Option(
            names = {"-u", "--unique"},
            paramLabel = "FIELDS",
            arity = "0..1",
            fallbackValue = "true",
            preprocessor = Attached.class,
            description = "Keep one record for each value of all keys, or of these leading fields.")
    private List<String> unique = new ArrayList<>();

    @Option(names = "--keep", paramLabel = "first|last", description = "Which record --unique keeps.")
    private List<String> keep = new ArrayList<>();

    @Option(
            names = "--invalid",
            paramLabel = "fail|last",
            description = "Whether a record that cannot be read fails the sort, or goes to the end.")
    private List<String> invalid = new ArrayList<>();

    /** As in a query, with those left out that are not given. */
    Map<String, List<String>> parameters() {
        Map<String, List<String>> all = new TreeMap<>(Map.of(
                "by",
                by,
                "format",
                format,
                "delimiter",
                delimiter,
                "header",
                header,
                "quote",
                quote,
                "limit",
                limit,
                "unique",
                unique,
                "keep",
                keep,
                "invalid",
                invalid));
        all.values().removeIf(List::isEmpty);
        return all;
    }

    /** An optional value is taken after an equals sign, or where it is no file, so that {@code --unique FILE} means the file. */
    static final class Attached implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete")
        public boolean preprocess(
                Stack<String> arguments, CommandSpec command, ArgSpec option, Map<String, Object> parsed) {
            if (" ".equals(parsed.get("separator"))
                    && !arguments.isEmpty()
                    && (arguments.peek().equals(Source.STANDARD) || Files.exists(Path.of(arguments.peek())))) {
                arguments.push("true");
            }
            return false;
        }
    }
}
