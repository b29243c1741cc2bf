package dev.sortie.job.request;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.runtime.error.ErrorCode;
import java.util.List;
import java.util.Optional;

/** Parses the parameters of a sort, for the API and the command line alike. */
public final class SortParameters {
    private static final int MAX_KEYS = 32;

    private SortParameters() {}

    /** Reads the parameters of a sort, and leaves any others. */
    public static SortRequest parse(Parameters parameters) {
        List<KeySpec> keys = keys(parameters);
        int uniqueKeys =
                parameters.text("unique").map(text -> uniqueKeys(text, keys)).orElse(0);
        Optional<LimitSpec.Keep> keep = parameters.choice("keep", List.of(LimitSpec.Keep.FIRST, LimitSpec.Keep.LAST));
        if (keep.isPresent() && uniqueKeys == 0) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "keep chooses among records that unique finds equal. Add unique.");
        }
        ReadOptions options = ReadParameters.parse(parameters, keys, uniqueKeys);
        LimitSpec.Keep kept = uniqueKeys == 0 ? LimitSpec.Keep.ALL : keep.orElse(LimitSpec.Keep.FIRST);
        long limit = parameters.number("limit", 0, Long.MAX_VALUE).orElse(LimitSpec.NO_LIMIT);
        return new SortRequest(options, new LimitSpec(kept, 0, limit));
    }

    /** Reads how a result is to be compressed. */
    public static Compression compression(Parameters parameters, EngineSettings settings) {
        return codec(parameters)
                .map(codec -> new Compression(codec, settings.threads()))
                .orElse(Compression.NONE);
    }

    public static Optional<Codec> codec(Parameters parameters) {
        return parameters.choice("compress", List.of(Codec.ZSTD, Codec.GZIP));
    }

    private static List<KeySpec> keys(Parameters parameters) {
        List<KeySpec> keys = parameters.all("by").stream()
                .flatMap(by -> KeyParser.parse(by).stream())
                .toList();
        if (keys.size() > MAX_KEYS) {
            throw ErrorCode.INVALID_PARAMETER
                    .because("by has more than " + MAX_KEYS + " keys.")
                    .pastLimit(MAX_KEYS);
        }
        return keys.isEmpty() ? List.of(KeySpec.WHOLE_RECORD) : keys;
    }

    private static int uniqueKeys(String text, List<KeySpec> keys) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return text.equalsIgnoreCase("true") ? keys.size() : 0;
        }
        List<KeySpec> named = KeyParser.parse(text);
        List<Field> fields = named.stream().map(KeySpec::field).toList();
        if (!fields.equals(
                keys.stream().limit(fields.size()).map(KeySpec::field).toList())) {
            throw Parameters.refuse("unique", text, "true, false or the leading fields of by");
        }
        return fields.size();
    }
}
