package dev.sortie.record.inference;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.ContentType;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.FieldNames;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.RecordScanner;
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
import org.jspecify.annotations.Nullable;

/**
 * Settles what a request leaves open: the format, the dialect, the header and the types of the keys. It reads the
 * sample, and on from there only while some key with no type has had no value.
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

    /** Settles all but the types. */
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
     * Settles the types. It stops at a record that will fail the sort, and leaves the sort to say so in its turn.
     *
     * @param rest what follows the sample
     * @param block room to read records into
     * @param moreParts whether records will follow that this survey cannot see
     */
    public Layout infer(InputStream rest, Block block, int maxRecordSize, boolean moreParts) throws IOException {
        HeaderCheck check = new HeaderCheck(sample, dialect, header);
        if (firstLayout != null) {
            if (options.headerRows() == null && header.lines() > 1) {
                check.rejectDataAsTitle(firstLayout.header());
            }
            return firstLayout.forPart(dialect, header);
        }
        List<KeySampler> inferences =
                options.keys().stream().map(key -> new KeySampler(key, dialect)).toList();
        boolean needsRecords =
                !options.fields().isEmpty() || inferences.stream().anyMatch(each -> each.inference.dependsOnValues());
        boolean sawAll = needsRecords && sampleRecords(inferences, rest, block, maxRecordSize);
        for (KeySampler each : inferences) {
            if (sawAll && moreParts && !each.inference.canInfer()) {
                throw each.noValue();
            }
        }
        List<SortKey> keys =
                inferences.stream().map(each -> each.inference.infer()).toList();
        if (!headerIsDeclared) {
            boolean undeclaredText =
                    dialect.format() == Format.TEXT && options.format() == null && !options.keepInvalid();
            keys.forEach(undeclaredText ? check::rejectHeaderAsData : check::rejectDataAsHeader);
        }
        return new Layout(
                dialect,
                recordMayEqualHeader(keys) ? header.withNames(header.names(), null) : header,
                keys,
                options.uniqueKeys(),
                options.keepInvalid(),
                fieldsSeen.stream().limit(FieldNames.MAX_LISTED).toList());
    }

    /** Whether a record can equal the header by chance, as the word "name" does in a list of words. It must then be kept. */
    private boolean recordMayEqualHeader(List<SortKey> keys) {
        boolean wholeLines = dialect.format() == Format.TEXT && options.fields().isEmpty();
        return wholeLines
                || (header.names().size() < 2
                        && keys.stream().allMatch(key -> key.type().takesAnyText()));
    }

    /**
     * The result has only the first part's header, so the comments in a later part's join the other comments. Of an inferred
     * preamble, which often repeats the first, only the new lines do.
     */
    public String commentsLeftOut() {
        if (firstLayout == null
                || "".equals(options.comment())
                || header.text().equals(firstLayout.header().text())) {
            return "";
        }
        String prefix = Objects.requireNonNullElse(dialect.comment(), Header.COMMENT_PREFIX);
        Set<String> known = dialect.comment() != null
                ? Set.of()
                : new InputSample(
                                firstLayout.header().text(),
                                true,
                                firstLayout.dialect().lineEnd())
                        .lineSet();
        InputSample own = new InputSample(header.text(), true, dialect.lineEnd());
        return own.lines(own.start())
                .filter(line -> line.startsWith(prefix) && !line.equals(header.namesRow()) && !known.contains(line))
                .map(line -> line + dialect.lineEnd())
                .collect(Collectors.joining());
    }

    /** Returns whether it came to the end of the input. */
    private boolean sampleRecords(List<KeySampler> inferences, InputStream rest, Block block, int maxRecordSize)
            throws IOException {
        InputStream records = new SequenceInputStream(sample.from(header.text().length()), rest);
        int footerRows = Objects.requireNonNullElse(options.footerRows(), 0);
        BlockReader reader = new BlockReader(Scanners.prepare(records, dialect), dialect, footerRows, maxRecordSize);
        RecordScanner scanner = Scanners.forFields(
                dialect, header, inferences.stream().map(each -> each.field).toList());
        for (long count = 0; ; count++) {
            Step step = advance(scanner, reader, block);
            if (step != Step.RECORD) {
                return step == Step.END;
            }
            if (scanner.error != null && !options.keepInvalid()) {
                return false;
            }
            boolean open = false;
            boolean lacksField = false;
            for (int index = 0; index < inferences.size(); index++) {
                Value value = scanner.values[index];
                if (inferences.get(index).field.isWholeRecord()) {
                    scanner.pointAtWholeRecord(value);
                }
                dialect.convertToUtf8(value);
                lacksField |= value.kind() == Value.Kind.MISSING;
                open |= inferences
                        .get(index)
                        .count(scanner.error == null ? value : null, count, block.offset() + scanner.end);
            }
            // Listing names is slow, so it is done only where a key's field is missing.
            boolean lists = lacksField && count < KeySampler.RECORDS && fieldsSeen.size() < FieldNames.MAX_LISTED;
            if (lists && scanner.error == null && header.names().isEmpty()) {
                fieldsSeen.addAll(scanner.fieldNames(FieldNames.MAX_LISTED));
            }
            if (!open) {
                return false;
            }
        }
    }

    /** What comes next in the input. A fault hides where its record ends, so nothing can be read past it. */
    private enum Step {
        RECORD,
        END,
        FAULT
    }

    private static Step advance(RecordScanner scanner, BlockReader reader, Block block) throws IOException {
        try {
            while (!scanner.next()) {
                if (!reader.next(block)) {
                    return Step.END;
                }
                scanner.begin(block);
            }
            return Step.RECORD;
        } catch (ProblemException e) {
            if (e.lineInBlock() == null) {
                throw e;
            }
            return Step.FAULT;
        }
    }
}
