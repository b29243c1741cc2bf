package dev.sortie.job.model;

import dev.sortie.engine.SortRequest;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Extension;
import dev.sortie.record.format.Format;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a result is written, and how it is cut into files. For one file, both limits are {@link Long#MAX_VALUE}.
 *
 * @param splitSize the most bytes in a file, before compression
 */
public record OutputSpec(
        StorePath path,
        Codec codec,
        long splitSize,
        long splitRecords,
        @Nullable SplitBy splitBy) {
    private static final long DEFAULT_SPLIT_SIZE = 256 << 20;
    private static final Pattern TIME_UNIT = Pattern.compile("(?is)(.+):(hour|day|month|year)");

    /** Reads the parameters that go with the output {@code path}. */
    public static OutputSpec parse(StorePath path, Parameters parameters, SortRequest sort) {
        Optional<Codec> compress = SortParameters.codec(parameters);
        Optional<Long> size = parameters.size("split-size");
        Optional<Long> records = parameters.number("split-records", 1, Long.MAX_VALUE);
        SplitBy splitBy = parameters.parsed(
                "split-by", text -> splitBy(text, sort.options().orderKeys().getFirst()));
        if (path.isDirectory()) {
            return new OutputSpec(
                    path,
                    compress.orElse(Codec.NONE),
                    size.orElse(DEFAULT_SPLIT_SIZE),
                    records.orElse(Long.MAX_VALUE),
                    splitBy);
        }
        if (size.isPresent() || records.isPresent() || splitBy != null) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "split-size, split-records and split-by need a directory as the output. End it with a slash.");
        }
        Extension named = Extension.of(path.path());
        String objection = named.objectionAsOutput(compress.map(Codec::toString).orElse(null));
        if (objection != null) {
            throw ErrorCode.INVALID_PARAMETER.because(objection);
        }
        Codec byName =
                named.codec() == null ? Codec.NONE : Codec.valueOf(named.codec().toUpperCase(Locale.ROOT));
        return new OutputSpec(path, compress.orElse(byName), Long.MAX_VALUE, Long.MAX_VALUE, null);
    }

    private static SplitBy splitBy(String text, KeySpec firstKey) {
        Matcher timed = TIME_UNIT.matcher(text);
        String named = timed.matches() ? timed.group(1) : text;
        Field field = firstKey.field();
        if (field.isWholeRecord() || !names(named, field)) {
            throw Parameters.refuse(
                    "split-by", text, "the first field of by, alone or with :hour, :day, :month or :year");
        }
        return timed.matches() ? SplitBy.valueOf(timed.group(2).toUpperCase(Locale.ROOT)) : SplitBy.VALUE;
    }

    private static boolean names(String text, Field field) {
        try {
            return KeyParser.parse(text).equals(List.of(KeySpec.of(field)));
        } catch (ProblemException notAField) {
            return false;
        }
    }

    /** The name of a directory's file, such as {@code part-00007.csv.gz}. */
    public String fileName(int number, Format format) {
        String extension = format.isJson() ? "ndjson" : format == Format.TEXT ? "txt" : format.toString();
        return String.format(Locale.ROOT, "part-%05d.%s%s", number, extension, new Compression(codec, 1).extension());
    }
}
