package dev.sortie.server.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections need no key, so no number of them may exhaust the memory, or leave a live process that accepts none. */
@Timeout(180)
@Tag("slow")
class ConnectionLimitIT {
    private static final int CONNECTIONS = 1000;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final List<Socket> open = new ArrayList<>();

    @AfterEach
    void hangUp() throws IOException {
        while (!open.isEmpty()) {
            open.removeLast().close();
        }
    }

    /** A heap of 128 MB is that of a 512 MB container. A connection that has begun a request takes heap as well. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -Xmx128m                                      | ''
            -Xmx128m                                      | GET /
            -Xmx256m -XX:MaxDirectMemorySize=16m          | ''
            -Xmx128m -Dserver.tomcat.max-connections=8192 | GET /
            """)
    void servesAfterAThousandIdleConnectionsOnEachPort(String jvmFlags, String sent) throws Exception {
        try (Service service =
                Service.prepare().withVariable("_JAVA_OPTIONS", jvmFlags).withManagementPort()) {
            service.restart();
            connect(service.port(), CONNECTIONS, sent);
            connect(service.managementUri("").getPort(), CONNECTIONS, sent);
            await().during(Duration.ofSeconds(2))
                    .atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(service.log()).doesNotContain("OutOfMemoryError"));
            hangUp();

            assertSorts(service);
            new Client(service.managementUri(""))
                    .get("/actuator/health/liveness")
                    .expect(200);
            assertThat(service.log()).doesNotContain("OutOfMemoryError", " ERROR ");
        }
    }

    @Test
    void admitsAsManyConnectionsAsItIsToldTo() throws IOException {
        try (Service service = Service.prepare("--server.tomcat.max-connections=" + CONNECTIONS)) {
            service.restart();
            connect(service.port(), CONNECTIONS - 10, "GET /");

            assertSorts(service);
            open.getFirst().getOutputStream().write(" HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
            assertThat(open.getFirst().getInputStream().readNBytes(12))
                    .asString(UTF_8)
                    .isEqualTo("HTTP/1.1 200");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Acceptor", "Poller"})
    void exitsWhenTomcatLosesAThreadThatItCannotServeWithout(String thread) throws Exception {
        try (Service service = Service.prepare()
                .withVariable(
                        "_JAVA_OPTIONS", "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0")) {
            Process process = service.launch();
            await().atMost(PATIENCE).until(() -> service.log().contains("Started Sortie"));

            throwOutOfMemoryError(process, thread);
            // The acceptor receives the error only when its system call returns.
            await().atMost(PATIENCE).ignoreExceptions().until(() -> {
                if (process.isAlive()) {
                    new Socket("127.0.0.1", service.port()).close();
                }
                return !process.isAlive();
            });

            assertThat(process.exitValue()).isEqualTo(1);
            assertThat(service.log()).containsPattern(" ERROR .*" + thread).contains("OutOfMemoryError");
        }
    }

    private void connect(int port, int count, String sent) throws IOException {
        for (int made = 0; made < count; made++) {
            Socket socket = new Socket();
            open.add(socket);
            socket.connect(new InetSocketAddress("127.0.0.1", port), (int) PATIENCE.toMillis());
            socket.getOutputStream().write(sent.getBytes(UTF_8));
        }
    }

    private static void assertSorts(Service service) {
        assertThat(service.client().post("/v1/sort", "b\na\n").expect(200).text())
                .isEqualTo("a\nb\n");
    }

    /** Uses the debugger to throw the error in the thread whose name has this suffix. */
    private static void throwOutOfMemoryError(Process process, String nameEnd) throws Exception {
        AttachingConnector byPid = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(connector -> connector.name().equals("com.sun.jdi.ProcessAttach"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = byPid.defaultArguments();
        arguments.get("pid").setValue(String.valueOf(process.pid()));
        VirtualMachine jvm = byPid.attach(arguments);
        // The JVM preallocates some instances of the error.
        ObjectReference error = jvm.classesByName(OutOfMemoryError.class.getName())
                .getFirst()
                .instances(1)
                .getFirst();
        ThreadReference thread = jvm.allThreads().stream()
                .filter(each -> each.name().endsWith(nameEnd))
                .findFirst()
                .orElseThrow();
        thread.stop(error);
    }
}
