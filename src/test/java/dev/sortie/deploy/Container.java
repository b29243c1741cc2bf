package dev.sortie.deploy;

import com.github.dockerjava.api.command.InspectContainerResponse.ContainerState;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The image under test, with a read-only root, no capabilities, no swap, an API key, and its port on loopback. */
final class Container extends GenericContainer<Container> {
    static final String IMAGE_PROPERTY = "sortie.image";

    private static final int PORT = 8080;
    private static final String KEY = UUID.randomUUID().toString();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Container(long memoryBytes) {
        super(System.getProperty(IMAGE_PROPERTY));
        withEnv("SORTIE_API_KEYS_TEST", KEY);
        withExposedPorts(PORT);
        withCreateContainerCmdModifier(command -> command.getHostConfig()
                .withPortBindings(new PortBinding(Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(PORT)))
                .withReadonlyRootfs(true)
                .withCapDrop(Capability.ALL)
                .withMemory(memoryBytes)
                .withMemorySwap(memoryBytes));
        waitingFor(Wait.forHealthcheck().withStartupTimeout(Duration.ofMinutes(3)));
    }

    /** Fails unless the answer has that status, and gives its body as it arrives. */
    InputStream call(String method, String target, BodyPublisher body, int status)
            throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + getMappedPort(PORT) + target);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .method(method, body)
                .header("Authorization", "Bearer " + KEY)
                .build();
        HttpResponse<InputStream> response = HTTP.send(request, BodyHandlers.ofInputStream());
        if (response.statusCode() != status) {
            throw new AssertionError(
                    response + ": " + new String(response.body().readNBytes(1000)));
        }
        return response.body();
    }

    void kill() {
        getDockerClient().killContainerCmd(getContainerId()).exec();
    }

    ContainerState state() {
        return getCurrentContainerInfo().getState();
    }
}
