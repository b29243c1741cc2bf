package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.job.request.Parameters;
import dev.sortie.testing.Column;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The second sort of a job with {@code unique} by other fields than those of {@code by}. */
class SecondSortTest {
    /** The replica's memory lets one merge read 64 runs of such blocks at most. */
    private static final int PARTS = 80;

    @Test
    void runsThatAreTooManyAreMergedFirst(@TempDir Path root) throws IOException {
        Operation operation = Operation.sort(new Rows(false, 200, 0, false), new Key(Column.NUMBER, false, false))
                .withUnique("2", Column.IP);
        List<List<Row>> parts =
                operation.files(new Random(1), Collections.nCopies(PARTS, 12).toArray(Integer[]::new));
        try (TestReplica replica = new TestReplica(root)) {
            Parameters parameters = new Parameters(ExpectedOutput.parse(operation.query() + "&parts=" + PARTS));
            replica.jobs.submit("", "job", replica.jobs.parse(parameters), TestReplica.body(""));
            for (int part = 1; part <= PARTS; part++) {
                String text = operation.rows().text(parts.get(part - 1));
                replica.jobs.addPart(TestReplica.name("job"), part, TestReplica.body(text));
            }

            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (JobResult result = replica.jobs.open(TestReplica.name("job"), "")) {
                result.whole().whole().writeTo(Channels.newChannel(bytes)::write);
            }
            assertThat(bytes.toString(UTF_8)).isEqualTo(operation.text(parts));
            replica.awaitTidy();
        }
    }
}
