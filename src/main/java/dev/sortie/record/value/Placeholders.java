package dev.sortie.record.value;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises what databases, spreadsheets and languages write for a missing value. Callers strip spaces first. */
public final class Placeholders {
    private static final Set<String> WORDS = Set.of("""
            ,na,n/a,n.a,n.a.,#na,#n/a,#n/a n/a,nan,-nan,+nan,nat,null,#null!,\\n,none,nil,undefined,\
            1.#ind,-1.#ind,1.#qnan,-1.#qnan""".split(",", -1));
    private static final Set<String> BRACKETS = Set.of("()", "<>", "[]");
    private static final Pattern PUNCTUATION = Pattern.compile("[\\p{Punct}\\p{P}−\\h]+");
    private static final Pattern ZERO_DATE = Pattern.compile(
            "(0000[-/.]00[-/.]00|00[-/.]00[-/.]0000|00/00/00)" + "([ T]00:00(:00(\\.0+)?)?(Z| ?\\+00(:?00)?| UTC)?)?");

    /** A zero date with nanoseconds and an offset has 36 characters. */
    private static final int MAX_LENGTH = 40;

    private Placeholders() {}

    /** Whether the text is a known placeholder, which may stand in brackets, as {@code <NA>} and {@code (null)} do. */
    public static boolean isKnown(String text) {
        if (text.length() > MAX_LENGTH) {
            return false;
        }
        int last = text.length() - 1;
        boolean bracketed = last > 0 && BRACKETS.contains("" + text.charAt(0) + text.charAt(last));
        return WORDS.contains((bracketed ? text.substring(1, last) : text).toLowerCase(Locale.ROOT))
                || isPunctuation(text)
                || (text.startsWith("00") && ZERO_DATE.matcher(text).matches());
    }

    public static boolean isPunctuation(String text) {
        return !text.isEmpty()
                && !Character.isLetterOrDigit(text.charAt(0))
                && PUNCTUATION.matcher(text).matches();
    }

    /** Whether the text has no digit in any script. {@code #DIV/0!} counts as a word, like other spreadsheet errors. */
    public static boolean isWord(String text) {
        return text.codePoints().noneMatch(Character::isDigit) || text.equals("#DIV/0!");
    }
}
