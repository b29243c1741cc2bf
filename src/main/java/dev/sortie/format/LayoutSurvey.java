package dev.sortie.format;

import dev.sortie.key.Field;
import dev.sortie.key.KeySpec;
import dev.sortie.key.TextType;
import dev.sortie.key.TypeVote;
import dev.sortie.key.Value;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Settles what a request leaves open: the format, the dialect, the header and the types of the keys. It reads the
 * opening, and on from there only while some key with no type has had no value.
 */
public final class LayoutSurvey {
    /** The bytes of the opening. A survey has up to two copies of them on the heap. */
    public static final int OPENING_LENGTH = Opening.LENGTH;

    private static final int RECORDS = 1000;

    private final ReadOptions options;
    private final Opening opening;
    private final Dialect dialect;
    private final Header header;
    private final InputStream rest;
    private final Set<String> fieldsSeen = new LinkedHashSet<>();

    /**
     * Reads the opening, and settles all but the types.
     *
     * @param mediaType the body's declared type in lower case, without parameters; empty if it has none
     */
    public LayoutSurvey(InputStream input, ReadOptions options, String mediaType) throws IOException {
        this.options = options;
        this.opening = Opening.read(input);
        this.rest = input;
        if (options.format() != Format.TEXT) {
            Signature.refuseIfKnown(opening);
        }
        Format format = new FormatDetector(opening).detect(options, mediaType);
        options.checkApplyTo(format, Category.BAD_DATA);
        char usual = format == Format.CSV ? ',' : format == Format.TSV ? '\t' : Dialect.BLANKS;
        Dialect given = new Dialect(
                format,
                Objects.requireNonNullElse(options.delimiter(), usual),
                format.isTable() && options.quoted(),
                format == Format.JSON ? "\n" : opening.lineEnd());
        HeaderSearch.Finding found = format.isJson()
                ? new HeaderSearch.Finding(given, new Header(opening.mark(), 0, List.of()), 0)
                : new HeaderSearch(opening, options, Objects.requireNonNullElse(options.header(), format.isTable()))
                        .find(given, format != Format.CSV || options.delimiter() != null);
        this.dialect = found.dialect();
        this.header = found.header();
        header.names().stream().limit(FieldNames.MOST).forEach(fieldsSeen::add);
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
     * @param block room to read records into
     * @param moreParts whether records will follow that this survey cannot see
     */
    public Layout settle(Block block, int maxRecordSize, boolean moreParts) throws IOException {
        List<Poll> polls = options.keys().stream()
                .map(key -> new Poll(
                        key.field().isWholeRecord() && !dialect.format().isJson() && key.type() == null
                                ? key.withType(new TextType())
                                : key,
                        dialect.delimiter() == ';'))
                .toList();
        boolean needsRecords = !options.fields().isEmpty() || polls.stream().anyMatch(poll -> poll.vote.isOpen());
        boolean sawAll = needsRecords && poll(polls, block, maxRecordSize);
        for (Poll poll : polls) {
            if (sawAll && moreParts && !poll.vote.canSettle()) {
                throw Category.BAD_DATA
                        .because("The first input has no value for the key " + Problem.quote(poll.field.toString())
                                + ", so its type is not known. Give it one, such as by=" + poll.field + ":number.")
                        .forKey(poll.field.toString());
            }
        }
        return new Layout(
                dialect,
                header,
                polls.stream().map(poll -> poll.vote.settle()).toList(),
                options.uniqueKeys(),
                options.keepInvalid(),
                fieldsSeen.stream().limit(FieldNames.MOST).toList());
    }

    /** Returns whether it came to the end of the input. */
    private boolean poll(List<Poll> polls, Block block, int maxRecordSize) throws IOException {
        InputStream records = new SequenceInputStream(opening.from(header.text().length()), rest);
        BlockCutter cutter = new BlockCutter(dialect.format().records(records), dialect, maxRecordSize);
        RecordScanner scanner = RecordScanner.of(
                dialect, header, polls.stream().map(poll -> poll.field).toList());
        for (long count = 0; ; count++) {
            Step step = advance(scanner, cutter, block);
            if (step != Step.RECORD) {
                return step == Step.END;
            }
            if (scanner.fault != null && !options.keepInvalid()) {
                return false;
            }
            boolean open = false;
            for (int index = 0; index < polls.size(); index++) {
                Value value = scanner.values[index];
                if (polls.get(index).field.isWholeRecord()) {
                    scanner.pointAtWholeRecord(value);
                }
                open |= polls.get(index)
                        .count(scanner.fault == null ? value : null, count, block.offset() + scanner.end);
            }
            if (scanner.fault == null && header.names().isEmpty() && isWorthListing(count, scanner)) {
                fieldsSeen.addAll(scanner.fieldNames());
            }
            if (!open) {
                return false;
            }
        }
    }

    /** Listing names is slow, so beyond the first record it is done only where a key's field is missing. */
    private boolean isWorthListing(long count, RecordScanner scanner) {
        return count < RECORDS
                && fieldsSeen.size() < FieldNames.MOST
                && Arrays.stream(scanner.values).anyMatch(value -> value.kind() == Value.Kind.MISSING);
    }

    /** What comes next in the input. A fault hides where its record ends, so nothing can be read past it. */
    private enum Step {
        RECORD,
        END,
        FAULT
    }

    private static Step advance(RecordScanner scanner, BlockCutter cutter, Block block) throws IOException {
        try {
            while (!scanner.next()) {
                if (!cutter.next(block)) {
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

    /** One key's vote, over the opening records or, if they hold no value for it, over as many from its first value. */
    private static final class Poll {
        final Field field;
        final TypeVote vote;
        private long firstRecord;
        private long firstOffset;
        private boolean closed;

        Poll(KeySpec key, boolean semicolons) {
            this.field = key.field();
            this.vote = new TypeVote(key, semicolons);
        }

        /** Takes a record's value, null if it is invalid, with its number and its end. Returns whether to go on. */
        boolean count(@Nullable Value value, long record, long offset) {
            if (closed) {
                return false;
            }
            if (value != null) {
                vote.add(value);
            }
            boolean full = record + 1 - firstRecord >= RECORDS || offset - firstOffset >= Opening.LENGTH;
            if (vote.needsValues(offset) && (full || firstRecord > 0)) {
                firstRecord = record + 1;
                firstOffset = offset;
            }
            closed = full && !vote.needsValues(offset);
            return !closed;
        }
    }
}
