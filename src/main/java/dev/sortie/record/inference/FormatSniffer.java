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
import dev.sortie.record.key.Field;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells an input's dialect and header from its request, its content type and its sample. It refuses what would be misread. */
final class FormatSniffer {
    /** How Excel is told the delimiter, in a first line of its own. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=([^\"\\r\\n])\"?[\\r\\n]");

    private final InputSample sample;
    private final ReadOptions options;
    private final ContentType type;
    private final List<Field> fields;
    private final @Nullable Charset charset;
    private final @Nullable String comment;

    FormatSniffer(InputSample sample, ReadOptions options, ContentType type) {
        this.sample = sample;
        this.options = options;
        this.type = type;
        this.fields = options.fields();
        this.charset = Charsets.ofBytesPassedOn(options.charsetOf(type));
        this.comment = options.comment() == null || options.comment().isEmpty() ? null : encode(options.comment());
        if (options.format() != Format.TEXT) {
            BinaryFormat.rejectBinary(sample, options.format() != null);
        }
    }

    /** For a whole input, or the first part of one. */
    HeaderSearch.Finding detect() throws IOException {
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

    /** For a later part, which has line ends and a header of its own. */
    HeaderSearch.Finding detectLike(Layout firstLayout) {
        Dialect dialect = firstLayout.dialect();
        // Without a header above them, lines that start with # are records here if they were in the first part.
        boolean mayHavePreamble = comment != null || firstLayout.header().lines() > 0;
        return withHeader(
                List.of(dialect.format() == Format.JSON ? dialect : dialect.withLineEnd(sample.lineEnd())),
                mayHavePreamble ? preamble(dialect.format()) : Preamble.none(sample),
                !firstLayout.header().names().isEmpty());
    }

    /** Whether the request or the content type says if there is a header; null if neither does. */
    @Nullable
    Boolean declaredHeader() {
        return options.header() != null ? options.header() : type.header();
    }

    private @Nullable Format declaredFormat() {
        if (options.hasRoot()) {
            return Format.JSON;
        }
        // Browsers call all kinds of files text/plain.
        return options.format() != null
                ? options.format()
                : Stream.of(Format.values())
                        .filter(format -> format.mediaType().equals(type.mediaType()))
                        .filter(format -> format != Format.TEXT || !options.detectsTables())
                        .findFirst()
                        .orElse(null);
    }

    /** Whole lines of text are sorted as such, whatever they hold. */
    private boolean mayBeJson() {
        return !fields.isEmpty()
                || options.detectsTables()
                || type.mediaType().equals("application/json")
                || options.keys().stream()
                        .anyMatch(key -> key.type() != null && !key.type().takesAnyText());
    }

    private HeaderSearch.Finding detectRows(@Nullable Format declared) {
        Preamble preamble = preamble(declared != null ? declared : options.detectsTables() ? Format.CSV : Format.TEXT);
        Supplier<DelimiterSniffer> sniffer = () -> new DelimiterSniffer(sample.firstLines(preamble.end(), comment));
        Format format = declared != null ? declared : isTable(sniffer) ? Format.CSV : Format.TEXT;
        options.checkApplyTo(format, ErrorCode.INVALID_INPUT);
        List<Dialect> candidates = delimiters(format, sniffer, declared != null).stream()
                .map(delimiter -> dialect(format, delimiter))
                .toList();
        HeaderSearch.Finding found =
                withHeader(candidates, format.isTable() ? preamble : preamble(format), format.isTable());
        Dialect dialect = found.dialect();
        if (found.header().names().isEmpty() && !sample.isBlank()) {
            fields.stream().filter(Columns::isName).findFirst().ifPresent(field -> rejectName(field, format));
        }
        if (format.isTable() && dialect.delimiter().equals(Dialect.TAB)) {
            dialect = hasStrayQuotes(found) ? dialect.withoutQuotes() : dialect;
            dialect = declared == null && options.detectsTables() ? dialect.withFormat(Format.TSV) : dialect;
        }
        Charsets.checkDelimiting(dialect);
        return new HeaderSearch.Finding(dialect, found.header());
    }

    private boolean isTable(Supplier<DelimiterSniffer> sniffer) {
        if (fields.stream().anyMatch(Columns::isName)) {
            return true;
        }
        if (options.detectsTables()) {
            return options.delimiter() != null
                    ? !options.delimiter().equals(Dialect.BLANKS)
                    : separatorLine().lookingAt()
                            || sniffer.get().commonDelimiter().isPresent();
        }
        return !Boolean.FALSE.equals(declaredHeader())
                && !fields.isEmpty()
                && fields.stream().anyMatch(sniffer.get()::hasColumnNamed);
    }

    /** The delimiters that the input may have. */
    private List<String> delimiters(Format format, Supplier<DelimiterSniffer> sniffer, boolean declared) {
        int lastField = 1
                + fields.stream()
                        .mapToInt(field -> Columns.numberedBy(field).last())
                        .max()
                        .orElse(-1);
        if (format == Format.TEXT && !fields.isEmpty()) {
            DelimiterSniffer lines = sniffer.get();
            String delimiter = options.delimiter() != null
                    ? encode(options.delimiter())
                    : lines.forText(
                            lastField, declared, Boolean.TRUE.equals(declaredHeader()), options.footerRows() != null);
            if (!declared && options.quoted() && lastField > 0 && !Dialect.BLANKS.equals(options.delimiter())) {
                lines.rejectQuotedCells(delimiter, lastField);
            }
            return List.of(delimiter);
        }
        if (options.delimiter() != null || format == Format.TEXT) {
            return List.of(encode(Objects.requireNonNullElse(options.delimiter(), Dialect.BLANKS)));
        }
        Matcher announced = separatorLine();
        if (format == Format.TSV) {
            return List.of(Dialect.TAB);
        }
        return announced.lookingAt() ? List.of(announced.group(1)) : DelimiterSniffer.DELIMITERS;
    }

    private Matcher separatorLine() {
        return SEPARATOR_LINE
                .matcher(sample.text())
                .region(sample.start(), sample.text().length());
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
        if (format.isTable() && separatorLine().lookingAt()) {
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

    private HeaderSearch.Finding withHeader(List<Dialect> candidates, Preamble preamble, boolean byDefault) {
        boolean hasHeader = Objects.requireNonNullElse(declaredHeader(), byDefault);
        HeaderSearch search = new HeaderSearch(sample, preamble, candidates);
        List<Field> names = fields.stream().filter(Columns::isName).toList();
        if (options.headerRows() != null) {
            return search.firstRows(options.headerRows(), names);
        }
        return hasHeader && !candidates.getFirst().format().isJson() ? search.find(names) : search.withoutNames();
    }

    private static void rejectName(Field field, Format format) {
        throw ErrorCode.FIELD_NOT_FOUND
                .because("by names the column " + Problem.quote(field.name()) + ", but the input is read as " + format
                        + " with no header. Give a column number, format=csv, format=ndjson or header=true.")
                .forKey(field.toString())
                .fixedBy("header", "true");
    }

    /** Most programs that write TSV do not quote. That shows where quoting cannot read lines that are whole rows without it. */
    private boolean hasStrayQuotes(HeaderSearch.Finding found) {
        int start = found.header().text().length();
        if (!found.dialect().quoted()
                || options.escape() != null
                || sample.text().indexOf('"', start) < 0) {
            return false;
        }
        SampleRows rows = new SampleRows(sample, found.dialect()).from(start, found.dialect());
        while (rows.next()) {
            // Only a fault is of interest.
        }
        return rows.error() != null && new DelimiterSniffer(sample.firstLines(start, comment)).hasEvenTabs();
    }

    private String encode(String text) {
        return new String(text.getBytes(Objects.requireNonNullElse(charset, UTF_8)), ISO_8859_1);
    }
}
