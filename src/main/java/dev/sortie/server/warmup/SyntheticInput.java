package dev.sortie.server.warmup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sortie.io.BulkInputStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.SplittableRandom;

/** Random records in the common formats, for warming up the JIT and for training the ahead-of-time cache. */
public enum SyntheticInput {
    TEXT(":text", "", "@@@@@@@@@@@@@@@@ 1#### @@@@@@@@@@@@@@@@@@@@@@@@ @*"),
    CSV("day,total:desc", "id,name,day,total,note\n", "1#####,@@@@@@@@,203#-10-1#,1###.##,@@@@@@@@@@@@@@@@*"),
    NDJSON("user.name,at", "", """
            {"id":1#####,"user":{"name":"@@","new":true},"tags":["@*"],"at":"203#-10-1#T1#:2#:3#.###Z","total":1#.##}""");

    private final String by;
    private final String header;

    /** Each # stands for a digit and each @ for a letter, and a * for any number of further letters. */
    private final String template;

    SyntheticInput(String by, String header, String template) {
        this.by = by;
        this.header = header;
        this.template = template + "\n";
    }

    /** The value of {@code by} for this input. */
    public String by() {
        return by;
    }

    /** Returns complete records, ending with the first that brings their total to {@code length} bytes. */
    public InputStream open(long length) {
        return new SequenceInputStream(
                new ByteArrayInputStream(header.getBytes(US_ASCII)), new Records(template.getBytes(US_ASCII), length));
    }

    private static final class Records extends BulkInputStream {
        /** The mean number of letters that a * expands to. */
        private static final int MEAN_REPEATS = 8;

        private final SplittableRandom random = new SplittableRandom(1);
        private final byte[] template;
        private long left;
        private int place;

        Records(byte[] template, long length) {
            this.template = template;
            this.left = length;
        }

        @Override
        public int read(byte[] bytes, int from, int length) {
            int count = 0;
            for (; count < length && (left > 0 || place > 0); left--) {
                bytes[from + count++] = next();
            }
            return count > 0 || length == 0 ? count : -1;
        }

        private byte next() {
            byte mark = template[place];
            if (mark != '*' || random.nextInt(MEAN_REPEATS) == 0) {
                place = place == template.length - 1 ? 0 : place + 1;
            }
            return switch (mark) {
                case '#' -> (byte) random.nextInt('0', '9' + 1);
                case '@', '*' -> (byte) random.nextInt('a', 'z' + 1);
                default -> mark;
            };
        }
    }
}
