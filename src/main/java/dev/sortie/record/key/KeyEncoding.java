package dev.sortie.record.key;

import com.ibm.icu.util.VersionInfo;
import java.util.List;

/** Names the way in which keys become bytes. Runs that were encoded in different ways must never be merged. */
public final class KeyEncoding {
    /** To be raised with any change to the bytes that a value is given. */
    private static final String VERSION = "1";

    private KeyEncoding() {}

    /** Collation and case folding are ICU's, and may change with its version. */
    public static String of(List<KeySpec> keys) {
        boolean usesIcu = keys.stream()
                .anyMatch(key -> key.ignoreCase() || String.valueOf(key.type()).startsWith("text("));
        return usesIcu ? VERSION + " icu " + VersionInfo.ICU_VERSION.getMajor() : VERSION;
    }
}
