package dev.sortie.record.key;

import com.ibm.icu.util.VersionInfo;
import java.util.List;

/** The version of the key encoding, stored with each job. Runs of different versions must never be merged. */
public final class KeyEncoding {
    /** Increment this whenever the bytes of any value change. */
    private static final String VERSION = "1";

    private KeyEncoding() {}

    /** Collation and case folding are ICU's, and may change with its version. */
    public static String of(List<KeySpec> keys) {
        boolean usesIcu = keys.stream()
                .anyMatch(key -> key.ignoreCase() || String.valueOf(key.type()).startsWith("text("));
        return usesIcu ? VERSION + " icu " + VersionInfo.ICU_VERSION.getMajor() : VERSION;
    }
}
