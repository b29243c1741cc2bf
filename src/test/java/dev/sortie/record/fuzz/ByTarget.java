package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.util.HexFormat;
import java.util.List;

/**
 * Fuzzes {@code by}, which is the first line of the input. Either it is rejected as a bad request, or its keys encode the
 * values on the other lines identically after being printed and parsed again, as when a job stores them.
 */
final class ByTarget implements Targets.Target {
    private static final List<String> SEEDS = List.of(
            "customer.city,total:desc\nBonn",
            "'a.b'.'it''s'. c :nulls-first:asc, :text:ignore-case\nStraße",
            "2:number(decimal-comma,kg):nulls-last,n:number($),m:number(either-mark)\n1.234,5 kg\n$7",
            "t:time(month-first,from-1950),u:time(day-first),v:time(year-first,from-2000),w:time\n03/04/29",
            "t:time(dd/MM/yyyy HH:mm)\n31/01/2024 21:05",
            "t:time(EEE, d MMM yy 'at (' h:mm[:ss.SSS] a XXX)\nWed, 31 Jan 24 at ( 9:05 PM +01:00",
            "t:time(uuuu-DDD VV),u:time(YYYY-ww-e),v:time(yyyyMM)\n2024-031 Europe/Paris\n202401",
            "name:text(de):ignore-case,b:text(sv-u-co-trad-kn-true)\nÄpfel 10",
            "a:natural,b:semver,c:ip,d:size\n1.2.3\n::1\n2GiB");

    @Override
    public List<String> seeds() {
        return SEEDS;
    }

    @Override
    public void test(byte[] data) {
        List<String> lines = List.of(new String(data, UTF_8).split("\n", -1));
        List<KeySpec> keys;
        try {
            keys = KeyParser.parse(lines.getFirst());
        } catch (ProblemException e) {
            require(e.kind() == ErrorKind.BAD_REQUEST, "is refused as " + e.kind(), lines);
            return;
        }
        for (KeySpec key : keys) {
            List<KeySpec> again = KeyParser.parse(key.toString());
            require(again.equals(List.of(key)), "is printed as " + key + " and read back as " + again, lines);
            for (String value : key.type() == null ? List.<String>of() : lines.subList(1, lines.size())) {
                require(
                        encode(key, value).equals(encode(again.getFirst(), value)),
                        "encodes otherwise once printed",
                        lines);
            }
        }
    }

    private static Object encode(KeySpec key, String text) {
        KeyBuffer buffer = new KeyBuffer();
        try {
            new SortKey(key, false).append(Values.of(Value.Kind.TEXT, text.getBytes(UTF_8)), false, buffer);
        } catch (ProblemException e) {
            return e.problem();
        }
        return HexFormat.of().formatHex(buffer.bytes(), 0, buffer.length());
    }

    private static void require(boolean holds, String message, List<String> lines) {
        if (!holds) {
            throw new AssertionError(lines + " " + message);
        }
    }
}
