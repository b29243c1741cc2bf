package dev.sortie.record.inference;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.ContentType;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.FieldNames;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyTypes;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.reader.BlockReader;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Infers what a request leaves open: the format, dialect, header and key types. The package comment lists the steps. It
 * reads past the sample only while a key without a declared type has had no value.
 */
public final class LayoutInference {
    private final ReadOptions options;
    private final InputSample sample;
    private final Dialect dialect;
    private final Header header;
    private final boolean headerIsDeclared;
    private final Set<String> fieldsSeen = new LinkedHashSet<>();

    /** The layout of the first part, if this is a later one. */
    private final @Nullable Layout firstLayout;

    /** Infers everything but the key types. */
    public LayoutInference(InputSample sample, ReadOptions options, ContentType type, @Nullable Layout firstLayout)
            throws IOException {
        FormatSniffer detector = new FormatSniffer(sample, options, type);
        HeaderSearch.Finding found = firstLayout == null ? detector.detect() : detector.detectLike(firstLayout);
        this.options = options;
        this.sample = sample;
        this.firstLayout = firstLayout;
        this.dialect = found.dialect();
        this.header = found.header();
        this.headerIsDeclared = detector.declaredHeader() != null;
        header.names().stream().limit(FieldNames.MAX_LISTED).forEach(fieldsSeen::add);
    }

    public Dialect dialect() {
        return dialect;
    }

    public Header header() {
        return header;
    }

    /**
     * Infers the key types. Sampling stops at a record that will fail the sort, which reports the error itself.
     *
     * @param rest the input after the sample
     * @param block a buffer for reading records
     * @param moreParts whether the job has further parts, which must use the same types
     */
    public Layout infer(InputStream rest, Block block, int maxRecordSize, boolean moreParts) throws IOException {
        HeaderCheck check = new HeaderCheck(sample, dialect, header);
        if (firstLayout != null) {
            if (options.headerRows() == null && header.lines() > 1) {
                check.rejectDataAsTitle(firstLayout.header());
            }
            return firstLayout.forPart(dialect, header);
        }
        List<TypeInference> inferences =
                options.keys().stream().map(this::inferenceFor).toList();
        boolean needsRecords =
                !options.fields().isEmpty() || inferences.stream().anyMatch(TypeInference::dependsOnValues);
        boolean sawAll = needsRecords && sampleRecords(inferences, rest, block, maxRecordSize);
        if (sawAll && moreParts) {
            inferences.forEach(inference -> inference.requireValue(fieldsSeen));
        }
        List<SortKey> keys = inferences.stream().map(TypeInference::infer).toList();
        if (!headerIsDeclared) {
            boolean undeclaredText =
                    dialect.format() == Format.TEXT && options.format() == null && options.invalid() == OnInvalid.FAIL;
            keys.forEach(undeclaredText ? check::rejectHeaderAsData : check::rejectDataAsHeader);
        }
        Header kept = recordMayEqualHeader(keys) ? header.withNames(header.names(), null) : header;
        List<String> listed = fieldsSeen.stream().limit(FieldNames.MAX_LISTED).toList();
        return new Layout(dialect, kept, keys, options.uniqueKeys(), options.invalid(), options.presorted(), listed);
    }

    private TypeInference inferenceFor(KeySpec key) {
        boolean wholeLine = key.field().isWholeRecord() && !dialect.format().isJson() && key.type() == null;
        boolean semicolons = dialect.delimiter().equals(";");
        return new TypeInference(wholeLine ? key.withType(KeyTypes.TEXT) : key, semicolons);
    }

    /** Whether a record can equal the header by chance, as the word "name" does in a list of words. It must then be kept. */
    private boolean recordMayEqualHeader(List<SortKey> keys) {
        boolean wholeLines = dialect.format() == Format.TEXT && options.fields().isEmpty();
        boolean allText = keys.stream().allMatch(key -> key.type().takesAnyText());
        return wholeLines || (header.names().size() < 2 && allText);
    }

    /**
     * The comment lines in a later part's header, which must be kept although the result has only the first part's header.
     * Without {@code comment=}, lines that repeat the first part's preamble are omitted.
     */
    public String commentsLeftOut() {
        if (firstLayout == null
                || "".equals(options.comment())
                || header.text().equals(firstLayout.header().text())) {
            return "";
        }
        String prefix = Objects.requireNonNullElse(dialect.comment(), Header.COMMENT_PREFIX);
        Stream<String> firstLines = linesOf(firstLayout.header(), firstLayout.dialect());
        Set<String> known = dialect.comment() != null ? Set.of() : firstLines.collect(Collectors.toSet());
        return linesOf(header, dialect)
                .filter(line -> line.startsWith(prefix) && !line.equals(header.namesRow()) && !known.contains(line))
                .map(line -> line + dialect.lineEnd())
                .collect(Collectors.joining());
    }

    private static Stream<String> linesOf(Header header, Dialect dialect) {
        InputSample text = new InputSample(header.text(), true, dialect.lineEnd());
        return text.lines(text.start());
    }

    /** Offers records to {@code inferences} until none wants more. Returns whether the input ended first. */
    private boolean sampleRecords(List<TypeInference> inferences, InputStream rest, Block block, int maxRecordSize)
            throws IOException {
        InputStream records = new SequenceInputStream(sample.from(header.text().length()), rest);
        int footerRows = Objects.requireNonNullElse(options.footerRows(), 0);
        BlockReader reader = new BlockReader(Scanners.prepare(records, dialect), dialect, footerRows, maxRecordSize);
        List<Field> fields = options.keys().stream().map(KeySpec::field).toList();
        RecordScanner scanner = Scanners.forFields(dialect, header, fields);
        for (long count = 0; ; count++) {
            try {
                while (!scanner.next()) {
                    if (!reader.next(block)) {
                        return true;
                    }
                    scanner.begin(block);
                }
            } catch (ProblemException e) {
                if (e.lineInBlock() == null) {
                    throw e;
                }
                return false; // The end of a malformed record is unknown, so nothing after it can be read.
            }
            if (scanner.error != null && options.invalid() == OnInvalid.FAIL) {
                return false;
            }
            boolean open = false;
            boolean lacksField = false;
            for (int index = 0; index < inferences.size(); index++) {
                Value value = scanner.values[index];
                if (fields.get(index).isWholeRecord()) {
                    scanner.pointAtWholeRecord(value);
                }
                dialect.convertToUtf8(value);
                lacksField |= value.kind() == Value.Kind.MISSING;
                TypeInference inference = inferences.get(index);
                open |= inference.offer(scanner.error == null ? value : null, count, block.offset() + scanner.end);
            }
            // Listing names is slow, so it is done only where a key's field is missing.
            boolean lists =
                    lacksField && count < TypeInference.SAMPLE_RECORDS && fieldsSeen.size() < FieldNames.MAX_LISTED;
            if (lists && scanner.error == null && header.names().isEmpty()) {
                fieldsSeen.addAll(scanner.fieldNames(FieldNames.MAX_LISTED));
            }
            if (!open) {
                return false;
            }
        }
    }
}
