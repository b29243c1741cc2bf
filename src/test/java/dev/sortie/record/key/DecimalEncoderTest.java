package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Pins the encoding of numbers, which is part of the stored format and is computed eight digits at a time. */
class DecimalEncoderTest {
    @Test
    void theDigitsArePairedWhereverThePointStands() {
        Random random = new Random(2);
        for (int count = 0; count < 50_000; count++) {
            StringBuilder number = new StringBuilder();
            random.ints(random.nextInt(30), -4, 10).forEach(digit -> number.append(Math.max(0, digit)));
            number.insert(random.nextInt(number.length() + 1), random.nextInt(1, 10));
            number.insert(random.nextInt(number.length() + 1), random.nextInt(4) == 0 ? "" : ".");
            byte[] text = (number + "9".repeat(random.nextInt(10))).getBytes(ISO_8859_1);
            KeyBuffer key = new KeyBuffer();
            assertThat(DecimalEncoder.encode(text, 0, number.length(), key)).isTrue();
            assertThat(Arrays.copyOf(key.bytes(), key.length()))
                    .as(number.toString())
                    .isEqualTo(asDocumented(new BigDecimal(number.toString()).stripTrailingZeros()));
        }
    }

    private static byte[] asDocumented(BigDecimal number) {
        String digits = number.unscaledValue() + "0".repeat(number.precision() % 2);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(0x82 + 59 + number.precision() - number.scale());
        for (int end = 2; end <= digits.length(); end += 2) {
            bytes.write(2 * Integer.parseInt(digits.substring(end - 2, end)) + (end < digits.length() ? 1 : 0));
        }
        return bytes.toByteArray();
    }

    @Test
    void theShortPathGivesTheBytesOfTheGeneralOne() {
        Random random = new Random(1);
        byte[] alphabet = "00001234567899..-e/:\u00FF".getBytes(ISO_8859_1);
        int taken = 0;
        for (int count = 0; count < 200_000; count++) {
            byte[] text = new byte[12];
            for (int at = 0; at < text.length; at++) {
                text[at] = alphabet[random.nextInt(alphabet.length)];
            }
            int to = 1 + random.nextInt(10);
            KeyBuffer quick = new KeyBuffer();
            KeyBuffer general = new KeyBuffer();
            if (DecimalEncoder.encodeShort(text, 1, to, quick)) {
                assertThat(DecimalEncoder.encodeAny(text, 1, to, general)).isTrue();
                taken++;
            }
            assertThat(Arrays.copyOf(quick.bytes(), quick.length()))
                    .isEqualTo(Arrays.copyOf(general.bytes(), general.length()));
        }
        assertThat(taken).isGreaterThan(30_000);
    }
}
