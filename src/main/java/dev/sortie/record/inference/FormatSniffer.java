package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.format.Charsets;
import dev.sortie.record.format.Columns;
import dev.sortie.record.format.ContentType;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.inference.HeaderSearch.Finding;
import dev.sortie.record.key.Field;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Infers an input's dialect and header from the request, the content type and the sample, in that order of precedence. */
final class FormatSniffer {
    /** Excel's way to declare the delimiter: a first line such as {@code sep=;}. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=([^\"\\r\\n])\"?[\\r\\n]");

    private final InputSample sample;
    private final ReadOptions options;
    private final ContentType type;
    private final List<Field> fields;
    /** The key fields that are column names rather than column numbers. */
    private final List<Field> names;

    private final @Nullable Charset charset;
    private final @Nullable String comment;

    FormatSniffer(InputSample sample, ReadOptions options, ContentType type) {
        this.sample = sample;
        this.options = options;
        this.type = type;
        this.fields = options.fields();
        this.names = fields.stream().filter(Columns::isName).toList();
        this.charset = Charsets.ofBytesPassedOn(options.charsetOf(type));
        this.comment = options.comment() == null || options.comment().isEmpty() ? null : encode(options.comment());
        if (options.format() != Format.TEXT) {
            BinaryFormat.rejectBinary(sample, options.format() != null);
        }
    }

    /** Infers the dialect and header of a whole input, or of the first part of a job. */
    Finding detect() throws IOException {
        Format format = declaredFormat();
        JsonSniffer json = new JsonSniffer(sample);
        boolean declaredAsLines = format == Format.NDJSON;
        if (format == null && mayBeJson()) {
            format = json.detect(
                    comment == null ? sample.start() : preamble(Format.NDJSON).end());
        }
        if (format != null && format.isJson()) {
            options.checkApplyTo(format, ErrorCode.INVALID_INPUT);
            if (options.root() == null) {
                json.rejectEnvelope(fields.isEmpty() ? Field.WHOLE_RECORD : fields.getFirst(), declaredAsLines);
            }
            return withHeader(List.of(dialect(format, Dialect.BLANKS)), preamble(format), false);
        }
        return detectRows(format);
    }

    /** For a later part of a job: keeps the first part's dialect, but finds this part's own line ends and header. */
    Finding detectLike(Layout firstLayout) throws IOException {
        Dialect dialect =
                firstLayout.dialect().format().isJson() ? jsonLike(firstLayout.dialect()) : firstLayout.dialect();
        // Without a header above them, lines that start with # are records here if they were in the first part.
        boolean mayHavePreamble = comment != null || firstLayout.header().lines() > 0;
        Preamble preamble = mayHavePreamble ? preamble(dialect.format()) : Preamble.none(sample);
        checkSameFormat(firstLayout.dialect());
        boolean hasLineEnds = dialect.format() != Format.JSON
                && !sample.isBlank()
                && sample.text().indexOf(sample.terminator()) >= 0;
        if (hasLineEnds && sample.terminator() != dialect.terminator()) {
            throw ErrorCode.INVALID_INPUT.because("Of this input and the first, only one ends its lines with a lone CR,"
                    + " so the result could not be read again. Convert that one, as tr '\\r' '\\n' does.");
        }
        boolean endsAlike = dialect.format() != Format.JSON && sample.terminator() == dialect.terminator();
        Dialect own = endsAlike ? dialect.withLineEnd(sample.lineEnd()) : dialect;
        return withHeader(List.of(own), preamble, !firstLayout.header().names().isEmpty());
    }

    /** JSON inputs may hold their records in different ways: a job's result has one on each line, whatever it has read. */
    private Dialect jsonLike(Dialect first) throws IOException {
        Format declared = options.hasRoot() ? Format.JSON : options.format();
        if (declared != null) {
            return declared == first.format() && options.hasRoot() == (first.root() != null)
                    ? first
                    : dialect(declared, Dialect.BLANKS);
        }
        if (names.isEmpty() || sample.isBlank() || comment != null) {
            return first;
        }
        JsonSniffer json = new JsonSniffer(sample);
        if (options.root() == null) {
            json.rejectEnvelope(fields.getFirst(), true);
        }
        return json.detect(sample.start()) == Format.JSON ? dialect(Format.JSON, Dialect.BLANKS) : first;
    }

    /** Rejects a later input whose name or type shows that it cannot be read like the first. */
    private void checkSameFormat(Dialect first) {
        Format declared =
                options.format() == null && options.delimiter() == null && !sample.isBlank() ? declaredFormat() : null;
        boolean differs = declared != null
                && switch (declared) {
                    case CSV -> first.format().isJson() || first.format() == Format.TSV;
                    case TSV ->
                        first.format() != Format.TEXT && !first.delimiter().equals(Dialect.TAB);
                    case NDJSON, JSON -> first.format().isTable();
                    case TEXT -> false;
                };
        if (differs) {
            throw ErrorCode.INVALID_INPUT.because(
                    "By its name or type this input is " + declared + ", but the first is " + first.format()
                            + ". All must have one format. Give format=" + first.format() + " if they do.");
        }
    }

    /** Whether there is a header according to the request or the content type; null if neither says. */
    @Nullable
    Boolean declaredHeader() {
        return options.header() != null ? options.header() : type.header();
    }

    private @Nullable Format declaredFormat() {
        if (options.hasRoot() || options.format() != null) {
            return options.hasRoot() ? Format.JSON : options.format();
        }
        // Browsers label many kinds of file text/plain, so that type does not switch off table detection.
        return Stream.of(Format.values())
                .filter(format -> format.mediaType().equals(type.mediaType()))
                .filter(format -> format != Format.TEXT || !options.detectsTables())
                .findFirst()
                .orElse(null);
    }

    /** False for a plain sort of whole lines, which treats them as text even if they are JSON. */
    private boolean mayBeJson() {
        return !fields.isEmpty()
                || options.detectsTables()
                || type.mediaType().equals("application/json")
                || options.keys().stream()
                        .anyMatch(key -> key.type() != null && !key.type().takesAnyText());
    }

    private Finding detectRows(@Nullable Format declared) {
        Preamble preamble = preamble(declared != null ? declared : options.detectsTables() ? Format.CSV : Format.TEXT);
        Supplier<DelimiterSniffer> sniffer = () -> new DelimiterSniffer(sample.firstLines(preamble.end(), comment));
        Format format = declared != null ? declared : isTable(sniffer) ? Format.CSV : Format.TEXT;
        options.checkApplyTo(format, ErrorCode.INVALID_INPUT);
        List<Dialect> candidates = delimiters(format, sniffer, declared != null).stream()
                .map(delimiter -> dialect(format, delimiter))
                .toList();
        Finding found = withHeader(candidates, format.isTable() ? preamble : preamble(format), format.isTable());
        Dialect dialect = found.dialect();
        if (!names.isEmpty() && found.header().names().isEmpty() && !sample.isBlank()) {
            Field name = names.getFirst();
            String detail = "by names the column " + Problem.quote(name.name()) + ", but the input is read as " + format
                    + " with no header. Give a column number, format=csv, format=ndjson or header=true.";
            ProblemException error = ErrorCode.FIELD_NOT_FOUND.because(detail);
            throw error.forKey(name.toString()).fixedBy("header", "true");
        }
        if (format.isTable() && dialect.delimiter().equals(Dialect.TAB)) {
            dialect = hasStrayQuotes(found) ? dialect.withoutQuotes() : dialect;
            dialect = declared == null && options.detectsTables() ? dialect.withFormat(Format.TSV) : dialect;
        }
        Charsets.checkDelimiting(dialect);
        return new Finding(dialect, found.header());
    }

    private boolean isTable(Supplier<DelimiterSniffer> sniffer) {
        if (!names.isEmpty()) {
            return true;
        }
        if (options.detectsTables()) {
            return options.delimiter() != null
                    ? !options.delimiter().equals(Dialect.BLANKS)
                    : sample.matcher(SEPARATOR_LINE).lookingAt()
                            || sniffer.get().commonDelimiter().isPresent();
        }
        return !Boolean.FALSE.equals(declaredHeader())
                && !fields.isEmpty()
                && fields.stream().anyMatch(sniffer.get()::hasColumnNamed);
    }

    /** The candidate delimiters, among which {@link HeaderSearch} chooses. */
    private List<String> delimiters(Format format, Supplier<DelimiterSniffer> sniffer, boolean declared) {
        int lastField = fields.stream()
                .mapToInt(field -> Columns.numberedBy(field).last() + 1)
                .max()
                .orElse(0);
        if (format == Format.TEXT && !fields.isEmpty()) {
            DelimiterSniffer lines = sniffer.get();
            boolean hasHeader = Boolean.TRUE.equals(declaredHeader());
            String delimiter = options.delimiter() != null
                    ? encode(options.delimiter())
                    : lines.forText(lastField, declared, hasHeader, options.footerRows() != null);
            if (!declared && options.quoted() && lastField > 0 && !Dialect.BLANKS.equals(options.delimiter())) {
                lines.rejectQuotedCells(delimiter, lastField);
            }
            return List.of(delimiter);
        }
        if (options.delimiter() != null || format == Format.TEXT) {
            return List.of(encode(Objects.requireNonNullElse(options.delimiter(), Dialect.BLANKS)));
        }
        if (format == Format.TSV) {
            return List.of(Dialect.TAB);
        }
        Matcher announced = sample.matcher(SEPARATOR_LINE);
        return announced.lookingAt() ? List.of(announced.group(1)) : DelimiterSniffer.DELIMITERS;
    }

    private Dialect dialect(Format format, String delimiter) {
        return new Dialect(
                format,
                delimiter,
                format.isTable() && options.quoted() && !delimiter.equals(Dialect.BLANKS),
                format == Format.JSON ? "\n" : sample.lineEnd(),
                options.escape(),
                comment,
                options.hasRoot() ? options.root() : null,
                format.isJson() ? null : charset);
    }

    private Preamble preamble(Format format) {
        if (format.isTable() && sample.matcher(SEPARATOR_LINE).lookingAt()) {
            int end = sample.lineAfter(sample.start());
            return new Preamble(end, end, false);
        }
        if (comment != null) {
            return Preamble.declared(sample, comment);
        }
        boolean hasColumns = format.isTable() || (format == Format.TEXT && !fields.isEmpty());
        return hasColumns && options.comment() == null && options.headerRows() == null
                ? Preamble.inferred(sample)
                : Preamble.none(sample);
    }

    private Finding withHeader(List<Dialect> candidates, Preamble preamble, boolean byDefault) {
        boolean hasHeader = Objects.requireNonNullElse(declaredHeader(), byDefault);
        HeaderSearch search = new HeaderSearch(sample, preamble, candidates);
        if (options.headerRows() != null) {
            return search.firstRows(options.headerRows(), names);
        }
        return hasHeader && !candidates.getFirst().format().isJson() ? search.find(names) : search.withoutNames();
    }

    /** Whether a TSV's quotes are ordinary characters, as is common: parsing them fails, yet the lines have even tabs. */
    private boolean hasStrayQuotes(Finding found) {
        Dialect dialect = found.dialect();
        int start = found.header().text().length();
        if (!dialect.quoted() || options.escape() != null || sample.text().indexOf('"', start) < 0) {
            return false;
        }
        SampleRows rows = new SampleRows(sample, dialect).from(start, dialect);
        while (rows.next()) {
            // Read on to the first syntax error, if there is one.
        }
        return rows.error() != null && new DelimiterSniffer(sample.firstLines(start, comment)).hasEvenTabs();
    }

    private String encode(String text) {
        return new String(text.getBytes(Objects.requireNonNullElse(charset, UTF_8)), ISO_8859_1);
    }
}
