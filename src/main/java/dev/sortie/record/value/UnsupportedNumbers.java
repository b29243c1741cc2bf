package dev.sortie.record.value;

import java.text.Normalizer;
import java.util.regex.Pattern;

/** Recognises numbers in unsupported formats, so that inference can reject them rather than misorder them as text. */
public final class UnsupportedNumbers {
    private static final String NUMBER = "[-+]?(\\d[\\d,]*(\\.\\d+)?|\\.\\d+)";
    private static final String UNIT = "[kKMGT]i?B?|[kmg]b|bn|[nuμm]?s|sec|min|[mhd]|[mk]?g|lbs?|oz|[mck]m|m?l";

    private static final Pattern SHAPES = Pattern.compile(String.join(
            "|",
            "\\p{Sc}?" + NUMBER + "(" + UNIT + ")", // 900K, $1.2M, 300g
            "(\\d+(\\.\\d+)?(ms|[dhms]) ?){2,4}", // 1h30m
            "([<>]=?|[~≈≤≥]) ?\\p{Sc}?" + NUMBER + "%?", // <0.05
            "\\[ *" + NUMBER + "\\]", // As dmesg writes its seconds.
            NUMBER + " ?(±|\\+/-) ?" + NUMBER,
            NUMBER + " ?[x×*·] ?10(\\^[-+]?|-)\\d+", // 1.2×10^3
            "[-+]?\\d*\\.\\d+[dD][-+]\\d+", // Fortran's 1.5D+03
            "-?\\d{1,3}(_\\d{3}){1,6}\\.\\d+|-?[1-9]\\d{0,2}(_\\d{3}){0,5}_000", // 1_000, but not the id 12_345
            "\\d+(st|nd|rd|th)"));

    private static final int MAX_LENGTH = 60;

    private UnsupportedNumbers() {}

    public static boolean matches(String text) {
        return text.length() <= MAX_LENGTH && SHAPES.matcher(inAscii(text)).matches();
    }

    /** The text with ASCII digits, signs and marks in place of those of other scripts. Long text is left as it is. */
    public static String inAscii(String text) {
        if (text.length() > MAX_LENGTH) {
            return text;
        }
        StringBuilder ascii = new StringBuilder();
        Normalizer.normalize(text, Normalizer.Form.NFKC)
                .codePoints()
                .map(character -> switch (character) {
                    case '−', '–', '‒', '‐' -> '-';
                    case '\u066B' -> '.'; // The Arabic decimal separator.
                    case '\u066C' -> ','; // The Arabic thousands separator.
                    default -> Character.isDigit(character) ? '0' + Character.digit(character, 10) : character;
                })
                .forEach(ascii::appendCodePoint);
        return ascii.toString();
    }
}
