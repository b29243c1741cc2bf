package dev.sortie.cli;

import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.TreeMap;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The sort's parameters as options. Values stay strings, so that the parser of the HTTP API validates them. */
final class SortOptions {
    @Option(
            names = {"-b", "--by"},
            paramLabel = "KEYS",
            description = {
                "Keys, separated by commas. The default is the whole record.",
                "A key is FIELD[:TYPE][:desc][:nulls-first][:ignore-case][:as-written].",
                "FIELD is a JSON path, a column's name, its number, or in text a range such as 4-5.",
                "Numbers and times are inferred. TYPE is text, text(de), number, time, time(PATTERN), natural, semver, ip or size."
            })
    private List<String> by = new ArrayList<>();

    @Option(
            names = {"-r", "--reverse"},
            description = "Reverse the direction of every key.")
    boolean reverse;

    @Option(
            names = {"-m", "--merge"},
            description = "The inputs are each in this order already. Check that, and only merge them.")
    private boolean merge;

    @Option(
            names = "--shuffle",
            paramLabel = "SEED",
            description = "In place of --by: a random order, which is the same for the same number.")
    private List<String> shuffle = new ArrayList<>();

    @Option(
            names = {"-s", "--stable"},
            description = "Changes nothing, as every sort is stable.")
    boolean stable;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "ndjson, json, csv, tsv, text or auto. By default the file's extension, or else detected.")
    private List<String> format = new ArrayList<>();

    @Option(
            names = {"-t", "--delimiter"},
            paramLabel = "TEXT",
            parameterConsumer = Verbatim.class,
            description = "Up to 8 bytes, tab, or blanks.")
    private List<String> delimiter = new ArrayList<>();

    @Option(
            names = "--header",
            paramLabel = "true|false|N",
            arity = "0..1",
            fallbackValue = "true",
            preprocessor = Attached.class,
            description = "Whether a header row names the columns and stays on top, or how many rows do.")
    private List<String> header = new ArrayList<>();

    @Option(names = "--footer", paramLabel = "N", description = "The last N rows of each file stay at the bottom.")
    private List<String> footer = new ArrayList<>();

    @Option(
            names = "--comment",
            paramLabel = "PREFIX",
            parameterConsumer = Verbatim.class,
            description = "Lines that start like this are no records, and go to the top.")
    private List<String> comment = new ArrayList<>();

    @Option(
            names = "--root",
            paramLabel = "PATH",
            description = "The records are the elements of this array in a JSON document.")
    private List<String> root = new ArrayList<>();

    @Option(names = "--record-end", paramLabel = "nul", description = "Records end with NUL.")
    private List<String> recordEnd = new ArrayList<>();

    @Option(
            names = {"-z", "--zero-terminated"},
            description = "The same as --record-end nul.")
    private boolean zeroTerminated;

    @Option(names = "--charset", paramLabel = "NAME", description = "The input's charset, such as windows-1252.")
    private List<String> charset = new ArrayList<>();

    @Option(
            names = "--escape",
            paramLabel = "double|backslash",
            description = "How a quote is written inside a quoted cell.")
    private List<String> escape = new ArrayList<>();

    @Option(names = "--quote", paramLabel = "none", description = "Make \" an ordinary character.")
    private List<String> quote = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Keep only the first N records.")
    private List<String> limit = new ArrayList<>();

    /** Separate from {@code --unique}, or picocli would take the {@code c} of {@code -uc} as its value. */
    @Option(names = "-u", description = "The same as --unique.")
    private boolean uniqueByAll;

    @Option(
            names = "--unique",
            paramLabel = "FIELDS",
            arity = "0..1",
            fallbackValue = "true",
            preprocessor = Attached.class,
            description = "Keep one record for each value of all keys, or of these fields.")
    private List<String> unique = new ArrayList<>();

    @Option(
            names = "--keep",
            paramLabel = "first|last|N",
            description = "Which record --unique keeps, or how many of the first.")
    private List<String> keep = new ArrayList<>();

    @Option(
            names = "--invalid",
            paramLabel = "fail|last|drop",
            description = "Whether a record that cannot be read fails the sort, goes to the end, or is left out.")
    private List<String> invalid = new ArrayList<>();

    /** The options that were given, as query parameters. */
    Map<String, List<String>> parameters() {
        Map<String, List<String>> all = new TreeMap<>();
        all.put("by", reverse ? reversed(by) : by);
        all.put("merge", merge ? List.of("true") : List.of());
        all.put("shuffle", shuffle);
        all.put("format", format);
        all.put("delimiter", delimiter);
        all.put("header", header);
        all.put("footer", footer);
        all.put("comment", comment);
        all.put("root", root);
        all.put("record-end", zeroTerminated && recordEnd.isEmpty() ? List.of("nul") : recordEnd);
        all.put("charset", charset);
        all.put("escape", escape);
        all.put("quote", quote);
        all.put("limit", limit);
        all.put("unique", uniqueByAll && unique.isEmpty() ? List.of("true") : unique);
        all.put("keep", keep);
        all.put("invalid", invalid);
        return given(all);
    }

    /** A copy of {@code options} that may be changed, without those that have no value. */
    static Map<String, List<String>> given(Map<String, List<String>> options) {
        Map<String, List<String>> given = new TreeMap<>(options);
        given.values().removeIf(List::isEmpty);
        return given;
    }

    /** Whether an option gives the input's format, directly or by implication. */
    boolean declaresFormat() {
        return !format.isEmpty() || !delimiter.isEmpty() || !header.isEmpty();
    }

    /** With a delimiter the file's extension is ignored, as in GNU sort, so that a file is read like standard input. */
    boolean hasDelimiter() {
        return !delimiter.isEmpty();
    }

    private static List<String> reversed(List<String> by) {
        List<String> given = by.isEmpty() ? List.of("") : by;
        return given.stream()
                .flatMap(keys -> KeyParser.parse(keys).stream())
                .map(KeySpec::reversed)
                .map(KeySpec::toString)
                .toList();
    }

    /** Takes the next argument as the value even if it looks like an option, as in {@code --comment --}. */
    static final class Verbatim implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete")
        public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
            if (arguments.isEmpty()) {
                throw new ParameterException(
                        command.commandLine(), "Missing value for " + ((OptionSpec) option).longestName());
            }
            List<String> values = new ArrayList<>(option.<List<String>>getValue());
            values.add(arguments.pop());
            option.setValue(values);
        }
    }

    /** Keeps an option with an optional value from consuming an input: in {@code --unique data.csv}, the file is one. */
    static final class Attached implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete")
        public boolean preprocess(
                Stack<String> arguments, CommandSpec command, ArgSpec option, Map<String, Object> parsed) {
            if ("=".equals(parsed.get("separator"))
                    && (arguments.isEmpty() || arguments.peek().isEmpty())) {
                String name = ((OptionSpec) option).longestName();
                throw new ParameterException(command.commandLine(), name + "= needs a value after the equals sign");
            }
            if (" ".equals(parsed.get("separator"))
                    && !arguments.isEmpty()
                    // Only the server could tell whether a word names an input of a job.
                    && (command.name().equals(SubmitCommand.NAME) || InputArguments.mayName(arguments.peek()))) {
                arguments.push("true");
            }
            return false;
        }
    }
}
