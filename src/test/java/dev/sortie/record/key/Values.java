package dev.sortie.record.key;

/** Builds a {@link Value} as a scanner would. */
public final class Values {
    private Values() {}

    public static Value of(Value.Kind kind, byte[] text) {
        Value value = new Value();
        value.set(kind, text, 0, text.length);
        return value;
    }
}
