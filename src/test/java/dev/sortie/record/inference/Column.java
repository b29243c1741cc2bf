package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import java.util.HexFormat;
import java.util.List;

/** A key inferred from sample cells, then printed and parsed again, as it is when a job stores it. */
public record Column(SortKey key) {
    public static Column of(String by, boolean semicolons, List<String> sample) {
        TypeInference inference = new TypeInference(KeySpec.parse(by), semicolons);
        sample.forEach(text -> inference.add(cell(text)));
        SortKey inferred = inference.infer();
        SortKey stored = new SortKey(KeySpec.parse(inferred.spec().toString()), inferred.inferred());
        assertThat(stored).isEqualTo(inferred);
        return new Column(stored);
    }

    public static Column of(String by, String... sample) {
        return of(by, false, List.of(sample));
    }

    public static Value cell(String text) {
        return Values.of(Value.Kind.TEXT, text.getBytes(UTF_8));
    }

    /** The encoded key in hexadecimal, which preserves its order. */
    public String bytes(Value value) {
        KeyBuffer buffer = new KeyBuffer();
        key.append(value, false, buffer);
        return HexFormat.of().formatHex(buffer.bytes(), 0, buffer.length());
    }

    public String bytes(String text) {
        return bytes(cell(text));
    }

    public boolean fits(String text) {
        return key.type().accepts(text);
    }

    @Override
    public String toString() {
        return key.spec().toString();
    }
}
