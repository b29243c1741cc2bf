package dev.sortie.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.job.TestReplica;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy with any byte wrong or missing does not pass. */
class RunVerifierTest {
    @Test
    void aFlippedBitOrACutAnywhereIsNoticed(@TempDir Path root) throws IOException {
        try (TestReplica machine = new TestReplica(root)) {
            machine.submit("job", TestReplica.lines(12, 100));
            Run run = machine.find("job").contents().runs().getFirst().run();
            byte[] whole = Files.readAllBytes(machine.files().getFirst());
            int indexAt = whole.length - run.indexSize();
            assertThat(run.blocks()).isGreaterThan(1);
            assertThat(passes(run, whole, indexAt)).isTrue();
            for (int at = 0; at < whole.length; at++) {
                byte[] flipped = whole.clone();
                flipped[at] ^= (byte) (1 << at % 8);
                assertThat(passes(run, flipped, indexAt))
                        .as("flipped at %d", at)
                        .isFalse();
                assertThat(at < indexAt && passes(run, whole, at))
                        .as("cut at %d", at)
                        .isFalse();
            }
        }
    }

    private static boolean passes(Run run, byte[] file, int length) {
        RunVerifier verifier =
                new RunVerifier(run, ByteBuffer.wrap(file, file.length - run.indexSize(), run.indexSize()));
        for (int at = 0; at < length; at += 7) {
            verifier.update(ByteBuffer.wrap(file, at, Math.min(7, length - at)));
        }
        return verifier.isIntact();
    }
}
