package dev.sortie.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The encoding of short numbers, which has a path of its own. */
class DecimalsTest {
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
            if (Decimals.encodeShort(text, 1, to, quick)) {
                assertThat(Decimals.encodeAny(text, 1, to, general)).isTrue();
                taken++;
            }
            assertThat(Arrays.copyOf(quick.bytes(), quick.length()))
                    .isEqualTo(Arrays.copyOf(general.bytes(), general.length()));
        }
        assertThat(taken).isGreaterThan(30_000);
    }
}
