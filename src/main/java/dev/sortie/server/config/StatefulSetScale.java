package dev.sortie.server.config;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.core.retry.RetryException;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Tells a scale-down from a restart. Kubernetes stops a pod in the same way for both, so this asks its API how many replicas
 * the pod's StatefulSet should have, whoever has set that.
 */
final class StatefulSetScale {
    private static final Logger LOG = LoggerFactory.getLogger(StatefulSetScale.class);
    private static final Pattern POD_NAME = Pattern.compile(".+-([0-9]{1,9})");

    /** Three tries of this length, a second apart, fit in the margin of the chart's grace period. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private static final RetryTemplate RETRIES = new RetryTemplate(RetryPolicy.withMaxRetries(2));

    private final URI url;
    private final Path credentials;
    private final int ordinal;

    StatefulSetScale(URI url, Path credentials, String podName) {
        Matcher name = POD_NAME.matcher(podName);
        BadSettingException.require("https".equals(url.getScheme()), "sortie.cluster.scale-url must be an https URL.");
        BadSettingException.require(
                name.matches(), "sortie.cluster.pod-name must be given with scale-url, and end in the pod's ordinal.");
        this.url = url;
        this.credentials = credentials;
        this.ordinal = Integer.parseInt(name.group(1));
    }

    /** Whether the StatefulSet goes on without this pod. Scaling to zero is a full stop, with nobody to hand over to. */
    boolean excludesPod() {
        try {
            int replicas = RETRIES.execute(this::replicas);
            return replicas > 0 && ordinal >= replicas;
        } catch (RetryException e) {
            LOG.warn(
                    "Could not read {} ({}). Without it, this replica takes a scale-down for a restart, and hands nothing over.",
                    url,
                    String.valueOf(e.getCause()));
            return false;
        }
    }

    /** Reads the credentials each time, because the kubelet replaces them. */
    private int replicas() throws IOException, InterruptedException {
        PemSslStoreDetails authority =
                PemSslStoreDetails.forCertificate(Files.readString(credentials.resolve("ca.crt")));
        HttpRequest request = HttpRequest.newBuilder(url)
                .header(
                        "Authorization",
                        "Bearer "
                                + Files.readString(credentials.resolve("token")).strip())
                .timeout(TIMEOUT)
                .build();
        try (HttpClient client = HttpClient.newBuilder()
                .sslContext(SslBundle.of(new PemSslStoreBundle(null, authority)).createSslContext())
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new IOException("status " + response.statusCode());
            }
            // Kubernetes leaves out a zero.
            return JsonMapper.shared()
                    .readTree(response.body())
                    .at("/spec/replicas")
                    .asInt(0);
        }
    }
}
