package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** For tests of the shared service. After each, it must hold nothing but jobs, and have logged no failure. */
@Timeout(120)
public abstract class SharedService {
    public final Service service = Service.shared();
    public final Client client = service.client();
    private long logged;

    @BeforeEach
    void markLog() throws IOException {
        logged = service.logSize();
    }

    /** What the service has printed during this test, since the last call. */
    public String takeLog() throws IOException {
        long from = logged;
        logged = service.logSize();
        return service.log(from, logged);
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        service.deleteJobs();
        service.awaitEmpty();
        assertThat(takeLog()).doesNotContain("\tat ", " ERROR ", Lines.SECRET);
    }
}
