package dev.sortie.spelling;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sizes as {@code du -h} and its like write them: {@code 900K}, {@code 1.5 MB}, {@code 2GiB}. Each prefix is a power of 1024. */
public final class ByteSize {
    private static final String PREFIXES = "KMGTPEZY";
    private static final Pattern SIZE = Pattern.compile(
            "([-+]?(?:\\d{1,40}(?:\\.\\d{1,40})?|\\.\\d{1,40})) ?(?:([" + PREFIXES + "])i?)?(?:B|bytes?)?",
            Pattern.CASE_INSENSITIVE);

    private ByteSize() {}

    public static @Nullable BigDecimal read(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            return null;
        }
        int power = size.start(2) < 0 ? 0 : PREFIXES.indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
        return new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1024).pow(power));
    }
}
