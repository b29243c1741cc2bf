package dev.sortie.key;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Settles one key's type from its first values: number or time if more than half are such, else text. */
public final class TypeVote {
    private final KeySpec spec;
    private final List<String> values = new ArrayList<>();

    public TypeVote(KeySpec spec) {
        this.spec = spec;
    }

    /** Counts a value in, unless it stands for none. */
    public void add(Value value) {
        if (value.kind() != Value.Kind.MISSING && value.kind() != Value.Kind.NULL) {
            String text = value.text().strip();
            if (!SortKey.meansNoValue(text)) {
                values.add(text);
            }
        }
    }

    /** Whether the key's type is declared or has had a vote. */
    public boolean canSettle() {
        return spec.type() != null || !values.isEmpty();
    }

    public SortKey settle() {
        if (spec.type() != null) {
            return new SortKey(spec, false);
        }
        KeyType type = Stream.<KeyType>of(new NumberType(), new TimeType())
                .filter(this::hasMajority)
                .findFirst()
                .orElseGet(TextType::new);
        return new SortKey(spec.withType(type), true);
    }

    private boolean hasMajority(KeyType type) {
        KeyBuffer scratch = new KeyBuffer();
        return values.stream().filter(text -> SortKey.fits(type, text, scratch)).count() * 2 > values.size();
    }
}
