package dev.sortie.job.request;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.Shuffle;
import dev.sortie.runtime.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses the parameters of a sort, for the API and the command line alike. */
public final class SortParameters {
    private static final int MAX_KEYS = 32;

    private SortParameters() {}

    /** Reads the parameters of a sort, and leaves any others. */
    public static SortRequest parse(Parameters parameters) {
        List<KeySpec> order = order(parameters);
        List<KeySpec> unique =
                parameters.text("unique").map(text -> uniqueKeys(text, order)).orElse(List.of());
        boolean leads = unique.isEmpty() || !unique.getFirst().groupOnly();
        List<KeySpec> keys =
                leads ? order : Stream.concat(unique.stream(), order.stream()).toList();
        if (keys.size() > MAX_KEYS) {
            throw ErrorCode.INVALID_PARAMETER
                    .because((leads ? "by has" : "by and unique have") + " more than " + MAX_KEYS + " keys.")
                    .pastLimit(MAX_KEYS);
        }
        LimitSpec kept = keep(parameters, !unique.isEmpty());
        ReadOptions options = ReadParameters.parse(parameters, keys, unique.size());
        return new SortRequest(
                options,
                kept.page(0, parameters.number("limit", 0, Long.MAX_VALUE).orElse(LimitSpec.NO_LIMIT)));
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

    private static List<KeySpec> order(Parameters parameters) {
        List<KeySpec> keys = parameters.all("by").stream()
                .flatMap(by -> parseKeys(by).stream())
                .toList();
        Optional<Long> seed = parameters.number("shuffle", 0, Long.MAX_VALUE);
        if (seed.isPresent() && !keys.isEmpty()) {
            throw ErrorCode.INVALID_PARAMETER.because("shuffle takes the place of by. Remove one.");
        }
        return keys.isEmpty()
                ? List.of(KeySpec.WHOLE_RECORD.withType(seed.map(Shuffle::new).orElse(null)))
                : keys;
    }

    private static List<KeySpec> parseKeys(String text) {
        List<KeySpec> keys = KeyParser.parse(text);
        if (keys.stream().anyMatch(key -> key.type() instanceof Shuffle)) {
            throw ErrorCode.INVALID_PARAMETER.because("A shuffle is no key. Give its seed alone, as in shuffle=42.");
        }
        return keys;
    }

    /** The leading keys of {@code order} if {@code unique} names just those, in any order; else keys of its own. */
    private static List<KeySpec> uniqueKeys(String text, List<KeySpec> order) {
        if (text.equalsIgnoreCase("false")) {
            return List.of();
        }
        boolean shuffles = order.getFirst().type() instanceof Shuffle;
        if (text.equalsIgnoreCase("true")) {
            return shuffles ? List.of(KeySpec.WHOLE_RECORD.asGroupOnly()) : order;
        }
        List<KeySpec> named = parseKeys(text).stream()
                .map(key -> shuffles ? key : asIn(order, key))
                .toList();
        List<KeySpec> leading = order.subList(0, Math.min(order.size(), named.size()));
        List<KeySpec> own = named.stream().map(KeySpec::asGroupOnly).toList();
        return Set.copyOf(own).equals(leading.stream().map(KeySpec::asGroupOnly).collect(Collectors.toSet()))
                ? leading
                : own;
    }

    /** A field that is named without a type or modifiers is compared as it is in {@code by}. */
    private static KeySpec asIn(List<KeySpec> order, KeySpec named) {
        return order.stream()
                .filter(key -> named.equals(KeySpec.of(key.field())))
                .findFirst()
                .orElse(named);
    }

    private static LimitSpec keep(Parameters parameters, boolean unique) {
        Optional<String> given = parameters.text("keep");
        if (!unique) {
            if (given.isPresent()) {
                throw ErrorCode.INVALID_PARAMETER.because(
                        "keep chooses among records that unique finds equal. Add unique.");
            }
            return LimitSpec.EVERYTHING;
        }
        String word = given.orElse("first").toLowerCase(Locale.ROOT);
        if (word.equals("first") || word.equals("last")) {
            return LimitSpec.ofGroups(word.equals("first") ? LimitSpec.Keep.FIRST : LimitSpec.Keep.LAST, 1);
        }
        if (!word.matches("[1-9][0-9]{0,17}")) {
            throw Parameters.refuse("keep", given.orElseThrow(), "first, last or a whole number from 1");
        }
        return LimitSpec.ofGroups(LimitSpec.Keep.FIRST, Long.parseLong(word));
    }
}
