package dev.sortie.job.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.job.model.SplitBy;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.Layout;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.record.key.KeyRange;
import dev.sortie.record.key.SortKey;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.memory.NativeBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the directory of a record under {@code split-by}, as Hive does, and finds where in the order it ends. */
final class Partitioner {
    /** Hive's name for null. It also takes empty text, invalid records and words among times. */
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

    private static final Pattern ESCAPED = Pattern.compile("[\\x00-\\x1F\"#%'*/:=?\\\\\\x7F{\\[\\]^]");

    /** The limit of common file systems. */
    private static final int MAX_NAME_BYTES = 255;

    private final SortKey key;
    private final SplitBy splitBy;
    private final KeyValues values;

    /**
     * The records that go to one directory.
     *
     * @param directory its name, with a final slash
     * @param end the point after them; null if no key is greater
     */
    record Partition(String directory, @Nullable SortPosition end) {
        static final Partition ALL = new Partition("", null);

        /** Whether a frame that sorts after the partition's first belongs to it too. */
        boolean contains(NativeBuffer region, long frame) {
            return end == null || end.follows(region, frame);
        }
    }

    Partitioner(Layout layout, SplitBy splitBy) {
        this.key = layout.orderKeys().getFirst();
        this.splitBy = splitBy;
        this.values = new KeyValues(layout);
    }

    /** The partition that starts with this frame. Values that sort as equal, such as 1 and 1.0, take its spelling. */
    Partition startingAt(NativeBuffer region, long frame) {
        Block record = values.recordOf(region, frame);
        byte[] encoding = values.firstEncodingOf(record);
        if (splitBy == SplitBy.VALUE) {
            String text =
                    SortKey.isNull(encoding) ? null : values.textsOf(record).getFirst();
            return named(text == null || key.type().takesAnyText() ? text : text.strip(), KeyRange.after(encoding));
        }
        if (!SortKey.isTyped(encoding)) {
            return named(null, KeyRange.after(Arrays.copyOf(encoding, 1)));
        }
        LocalDateTime start = splitBy.truncate(LocalDateTime.ofInstant(key.secondOf(encoding), ZoneOffset.UTC));
        LocalDateTime last = key.spec().descending() ? start : splitBy.next(start);
        byte[] bound = key.encodingOf(last.toInstant(ZoneOffset.UTC));
        if (bound == null) {
            throw ErrorCode.INVALID_INPUT.because("split-by cannot name the year " + start.getYear() + ".");
        }
        return named(splitBy.format(start), key.spec().descending() ? KeyRange.after(bound) : bound);
    }

    private Partition named(@Nullable String value, byte @Nullable [] end) {
        String name =
                escape(key.spec().field().name()) + "=" + (value == null || value.isEmpty() ? NO_VALUE : escape(value));
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("split-by would name a directory " + Problem.quote(name) + ", which is longer than "
                            + MAX_NAME_BYTES + " bytes.")
                    .pastLimit(MAX_NAME_BYTES);
        }
        return new Partition(name + "/", end == null ? null : SortPosition.before(end));
    }

    private static String escape(String text) {
        return ESCAPED.matcher(text)
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }
}
