package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Takes one job through its life, step by step, and remembers what it has been promised. */
final class Caller {
    private static final String ID = "job";

    private final TestReplica machine;
    private final List<String> parts;
    private boolean made;
    private int accepted;
    private boolean read;
    private boolean deleting;
    private boolean deleted;

    /** A single part goes as the job's body. Three exceed the fan-in, and so are merged in the state sorting. */
    Caller(TestReplica machine, int partCount) {
        this.machine = machine;
        this.parts = IntStream.range(0, partCount)
                .mapToObj(part -> TestReplica.lines(2 + part, 200))
                .toList();
    }

    /** Goes on until the job is deleted, or a problem stops it, and tells which. */
    boolean proceed() throws IOException {
        try {
            while (!deleted) {
                step();
            }
        } catch (ProblemException e) {
            assertThat(e.kind() == ErrorKind.INTERNAL || machine.hasExited())
                    .as(e.problem().detail())
                    .isTrue();
        }
        return deleted;
    }

    private void step() throws IOException {
        if (!made && parts.size() == 1) {
            machine.submit(ID, parts.getFirst());
            made = true;
            accepted = 1;
        } else if (!made) {
            machine.submitForParts(ID, parts.size());
            made = true;
        } else if (accepted < parts.size()) {
            machine.jobs.addPart(TestReplica.name(ID), accepted + 1, TestReplica.body(parts.get(accepted)));
            accepted++;
        } else if (!read) {
            TestReplica.waitUntil(() -> machine.hasExited()
                    || machine.find(ID).state() != JobState.SORTING
                    || machine.find(ID).problem() != null);
            machine.read(ID, String.join("", parts));
            read = true;
        } else {
            deleting = true;
            machine.jobs.delete(machine.jobs.get(TestReplica.name(ID)));
            deleted = true;
        }
    }

    /** Starts the machine again if its catalog has failed, as its supervisor would. */
    void restartIfExited() throws IOException {
        if (machine.hasExited()) {
            machine.restart();
            recover();
            machine.jobs.start();
        }
    }

    /** Checks that a restarted replica kept all that it acknowledged. A call in flight may or may not have applied. */
    void recover() {
        Manifest stored = machine.find(ID);
        Manifest found = stored != null && stored.state() == JobState.FAILED ? null : stored;
        if (deleted || (made && !deleting)) {
            assertThat(found != null).as("the job exists").isEqualTo(!deleted);
        }
        if (found != null) {
            assertThat(found.accepted().size()).isBetween(accepted, accepted + 1);
            accepted = found.accepted().size();
            made = true;
            read = false;
        }
        deleted = deleting && found == null;
    }
}
