package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RawCollationKey;
import com.ibm.icu.util.ULocale;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The order of a language's dictionaries, by ICU. */
public final class Collation {
    private static final int LONG_TEXT = 256;
    private static final Pattern LONG_RUN = Pattern.compile("\\p{M}{30}(?=\\p{M})");
    private static final char GRAPHEME_JOINER = 0x034F;

    /** A frozen collator lets one thread in at a time. Its copies share the tables. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Collator> collators;

    /** Takes a BCP 47 tag, such as {@code sv} or {@code de-u-co-phonebk}. */
    public Collation(String language, boolean ignoreCase) {
        ULocale locale = ULocale.forLanguageTag(language.replace('_', '-'));
        if (!language.matches("[\\w-]+") || !List.of(ULocale.getISOLanguages()).contains(locale.getLanguage())) {
            throw invalid(language);
        }
        Collator collator;
        try {
            collator = Collator.getInstance(locale);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw invalid(language).causedBy(e);
        }
        if (ignoreCase) {
            collator.setStrength(Math.min(collator.getStrength(), Collator.SECONDARY));
        }
        this.collators = ThreadLocal.withInitial(collator.freeze()::cloneAsThawed);
    }

    private static ProblemException invalid(String language) {
        return ErrorCode.INVALID_PARAMETER.because(
                Problem.quote(language) + " in by is no language. Give a tag, as in text(de) or text(pt-BR).");
    }

    /** Bytes in this order. Text that is not UTF-8 is followed by its own bytes, so that it equals no other. */
    public byte[] rank(byte[] text, int from, int to) {
        String decoded = new String(text, from, to - from, UTF_8);
        RawCollationKey key = collators
                .get()
                .getRawCollationKey(withShortRuns(decoded), new RawCollationKey(2 * decoded.length() + 8));
        if (decoded.indexOf('\uFFFD') >= 0) {
            key.append(text, from, to);
        }
        return Arrays.copyOf(key.bytes, key.size);
    }

    /**
     * Sorting a run of accents takes ICU a time that is quadratic in its length. So a run longer than any language has is
     * parted by a character that collation ignores, as in Unicode's stream-safe format.
     */
    private static String withShortRuns(String text) {
        return text.length() < LONG_TEXT ? text : LONG_RUN.matcher(text).replaceAll("$0" + GRAPHEME_JOINER);
    }
}
