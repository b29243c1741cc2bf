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

/** Language-specific text order, by ICU collation. */
public final class Collation {
    private static final int LONG_TEXT = 256;
    private static final Pattern LONG_RUN = Pattern.compile("\\p{M}{30}(?=\\p{M})");
    private static final char GRAPHEME_JOINER = 0x034F;

    /** One per thread, because a frozen ICU collator serializes its callers. The clones share their tables. */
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
                Problem.quote(language) + " in by is not a language. Give a tag, as in text(de) or text(pt-BR).");
    }

    /** The collation key. Invalid UTF-8 gets its raw bytes appended, so that different invalid texts never compare equal. */
    public byte[] rank(byte[] text, int from, int to) {
        String decoded = new String(text, from, to - from, UTF_8);
        RawCollationKey buffer = new RawCollationKey(2 * decoded.length() + 8);
        RawCollationKey key = collators.get().getRawCollationKey(withShortRuns(decoded), buffer);
        if (decoded.indexOf('\uFFFD') >= 0) {
            key.append(text, from, to);
        }
        return Arrays.copyOf(key.bytes, key.size);
    }

    /**
     * ICU takes quadratic time on a run of combining marks. Runs longer than any language needs are therefore split by a
     * character that collation ignores, as in Unicode's stream-safe format.
     */
    private static String withShortRuns(String text) {
        return text.length() < LONG_TEXT ? text : LONG_RUN.matcher(text).replaceAll("$0" + GRAPHEME_JOINER);
    }
}
